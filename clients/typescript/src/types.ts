// Made from api/openapi.yaml by `python3 -m clients.generate`. Do not edit.

export interface FileWritten {
  path: string;
  size_bytes: number;
  sha256: string;
}

export interface ArchiveWritten {
  path: string;
  entries: number;
  size_bytes: number;
}

export interface ErrorBody {
  code:
    | 'INVALID_ARGUMENT'
    | 'COORDINATE_OUT_OF_RANGE'
    | 'BATCH_TOO_LONG'
    | 'UNAUTHENTICATED'
    | 'QUOTA_EXCEEDED'
    | 'PERMISSION_DENIED'
    | 'HUMAN_ONLY'
    | 'CSRF_REJECTED'
    | 'SCREEN_NOT_FOUND'
    | 'NOT_FOUND'
    | 'FILE_NOT_FOUND'
    | 'CONTROL_HELD'
    | 'STALE_OBSERVATION'
    | 'SCREEN_NOT_RUNNING'
    | 'OPERATION_IN_PROGRESS'
    | 'NO_CAPACITY'
    | 'IDEMPOTENCY_KEY_IN_USE'
    | 'UNSUPPORTED_CAPABILITY'
    | 'ELEMENT_NOT_FOUND'
    | 'ELEMENT_GONE'
    | 'ELEMENT_NOT_VISIBLE'
    | 'PAYLOAD_TOO_LARGE'
    | 'UNSUPPORTED_MEDIA_TYPE'
    | 'IDEMPOTENCY_KEY_REUSED'
    | 'SECRET_BLOCKED'
    | 'RATE_LIMITED'
    | 'INTERNAL'
    | 'PORT_UNREACHABLE'
    | 'SCREEN_UNAVAILABLE'
    | 'OUTCOME_UNKNOWN';
  /** The cause and the fix. */
  message: string;
  request_id: string;
  /** The same request may succeed later. */
  retryable: boolean;
  /** Seconds. */
  retry_after: number | null;
  /** After `unknown`, look before you act again. */
  outcome: 'not_applied' | 'unknown';
  /** For bad input, `field` and `problem`. */
  details: Record<string, unknown>;
}

export interface Operation {
  id: string;
  kind:
    | 'screen.create'
    | 'screen.start'
    | 'screen.stop'
    | 'screen.restart'
    | 'screen.delete'
    | 'screen.convert'
    | 'screen.restore'
    | 'screen.pause'
    | 'screen.snapshot'
    | 'screen.reset'
    | 'screen.fork'
    | 'screen.save_for_fork'
    | 'screen.purge'
    | 'template.create';
  status: 'queued' | 'running' | 'succeeded' | 'failed';
  screen_id: string;
  template_id: string | null;
  snapshot_id: string | null;
  error: ErrorBody | null;
  progress: string | null;
  /** Once it has brought a screen up, whether that was from saved memory or by a boot. */
  from_memory: boolean | null;
  /** What did not go as it should, such as why saved memory was not used. */
  notice: string | null;
  created_at: string;
  updated_at: string;
  done_at: string | null;
}

export type Kind = 'persistent' | 'disposable';

export interface Resources {
  vcpu?: number;
  memory_mb?: number;
  disk_gb?: number;
}

export interface CreateEgressObject {
  /** IPv4 addresses and ranges, and domains, each with the names below it. */
  allow: string[];
}

export interface CreateParams {
  /** Unique on the server. */
  name?: string;
  color?: 'green' | 'lime' | 'teal' | 'cyan' | 'blue' | 'indigo' | 'violet' | 'pink' | 'orange' | 'amber';
  /** Keys are up to 40 of `a-z0-9_.-`. A change replaces them all. */
  labels?: Record<string, string>;
  /** Whether history keeps images and parameters. */
  history_detail?: boolean;
  kind?: Kind;
  /** When a disposable screen is deleted. */
  ends_in_s?: number;
  /** The screen then has the template's image, resources and desktop, and by default its egress. */
  template_id?: string;
  image?: string;
  /** Use `resources` and `desktop` for other sizes. */
  size?: 'standard';
  resources?: Resources;
  /** From 640x480 to 4096x4096. */
  desktop?: string;
  /** What the screen may reach. Never more than the server's `--egress`. */
  egress?: 'internet' | 'none' | CreateEgressObject;
}

export type State =
  | 'provisioning'
  | 'starting'
  | 'running'
  | 'stopping'
  | 'stopped'
  | 'paused'
  | 'restarting'
  | 'deleting'
  | 'failed'
  | 'deleted';

export interface Size {
  width: number;
  height: number;
}

export interface ScreenInfoHealth {
  display: 'ok' | 'degraded' | 'down' | 'unknown';
  input: 'ok' | 'degraded' | 'down' | 'unknown';
  exec: 'ok' | 'degraded' | 'down' | 'unknown';
  viewer: 'ok' | 'degraded' | 'down' | 'unknown';
  /** When the server read these. Null while the VM is off or its host is down. */
  observed_at: string | null;
}

export interface Named {
  id: string;
  name: string;
}

export interface Control {
  held: boolean;
  held_by: Named | null;
  since: string | null;
  /** When control ends unless the person sends more input. */
  releases_at: string | null;
}

export interface Actor {
  type: 'api_key' | 'person' | 'system';
  credential_id: string | null;
  credential_name: string | null;
  user_id: string | null;
  user_name: string | null;
}

export interface ScreenInfo {
  /** Unique on the server. */
  name: string;
  color: 'green' | 'lime' | 'teal' | 'cyan' | 'blue' | 'indigo' | 'violet' | 'pink' | 'orange' | 'amber';
  /** Keys are up to 40 of `a-z0-9_.-`. A change replaces them all. */
  labels: Record<string, string>;
  /** Whether history keeps images and parameters. */
  history_detail: boolean;
  id: string;
  kind: Kind;
  state: State;
  state_reason: string | null;
  desktop: Size;
  screenshot_default: Size;
  image: string;
  os: 'linux' | 'windows';
  size: string;
  resources: Resources;
  /** What the screen may reach. Never more than the server's `--egress`. */
  egress: 'internet' | 'none' | CreateEgressObject;
  region: string;
  health: ScreenInfoHealth;
  control: Control;
  viewers: number;
  /** Rises at every boot or reset. */
  incarnation: number;
  /** In a fleet, the name of the host that has it. */
  host: string | null;
  /** It has received a secret, so its forks and templates have no memory. */
  has_secrets: boolean;
  template_id: string | null;
  /** The screen that it was forked from. */
  parent_id: string | null;
  ends_at: string | null;
  operation_id: string | null;
  last_action_at: string | null;
  created_by: Actor;
  created_at: string;
  updated_at: string;
  /** For a deleted screen. */
  restorable_until: string | null;
  /** Nothing is billed. Kubi has the field. */
  spend: null;
  /** No screen is deleted for being unpaid or unused. Kubi has the field. */
  delete_after: null;
}

export interface ScreensParams {
  /** KEY:VALUE */
  label?: string;
  /** `deleted` lists those that can be restored. */
  state?: State;
  kind?: Kind;
}

export interface OperationParams {
  /** Waits up to this long for news. */
  wait_s?: number;
}

export interface Template {
  id: string;
  name: string;
  /** One that fails is removed, and its operation says why. */
  state: 'saving' | 'ready';
  /** Null once that screen is deleted. */
  source_screen_id: string | null;
  image: string;
  os: 'linux' | 'windows';
  resources: Resources;
  desktop: Size;
  /** Without memory, a screen boots from the saved disk. */
  with_memory: boolean;
  /** In a fleet, the name of the host that has it. */
  host: string | null;
  /** Its screen had received a secret by then. */
  has_secrets: boolean;
  /** On the host's disk, beyond the image. Others may share some of it. */
  size_bytes: number | null;
  screens_started: number;
  last_used_at: string | null;
  created_at: string;
}

export interface Host {
  name: string;
  /** A host that is down has zeros for its figures. */
  state: 'up' | 'draining' | 'down';
  /** Whether it is the one that has answered this call. */
  answering: boolean;
  /** Why it can make no screens. */
  problem: string | null;
  screens: number;
  /** Screens that have a VM. */
  running: number;
  /** All that the machine has. */
  memory_mb: number;
  promised_mb: number;
  free_disk_mb: number;
  cpus: number;
  /** The load average of the last minute. */
  load: number;
  images: string[];
  accelerator: string;
  version: string;
}

export interface Health {
  status: 'ok';
}

export interface Secret {
  name: string;
  /** Give a list of screens, or null for all of them. */
  screen_ids: string[] | null;
  updated_at: string;
}

export interface MeBilling {
  state: 'ok';
}

export interface MeCredential {
  type: 'api_key' | 'cookie';
  id: string | null;
  name: string | null;
  permissions: ('read' | 'control' | 'exec' | 'power' | 'network')[];
  /** Null for every screen. */
  screen_ids: string[] | null;
  expires_at: string | null;
}

export interface MeScreens {
  count: number;
  cap: number;
}

export interface MeLimits {
  actions_per_call?: number;
  images_per_reply?: number;
  call_time_limit_s?: number;
  file_max_bytes?: number;
  requests_per_minute?: number;
  image_calls_per_second?: number;
  calls_per_second?: number;
  control_idle_s?: number;
  keep_deleted_days?: number;
}

export interface Me {
  /** Nothing is billed. Kubi has the field. */
  billing: MeBilling;
  organization: Named;
  user: Named | null;
  credential: MeCredential;
  screens: MeScreens;
  templates: MeScreens;
  limits: MeLimits;
}

export interface UpdateParams {
  /** Unique on the server. */
  name?: string;
  color?: 'green' | 'lime' | 'teal' | 'cyan' | 'blue' | 'indigo' | 'violet' | 'pink' | 'orange' | 'amber';
  /** Keys are up to 40 of `a-z0-9_.-`. A change replaces them all. */
  labels?: Record<string, string>;
  /** Whether history keeps images and parameters. */
  history_detail?: boolean;
  ends_at?: string | null;
}

export interface StopParams {
  /** Cut the power at once, even while an operation waits for the guest to boot or shut down. */
  force?: boolean;
}

export interface SnapshotParams {
  /** Any text. */
  name?: string;
}

export interface Snapshot {
  id: string;
  screen_id: string;
  name: string | null;
  /** One that fails is removed, and its operation says why. */
  state: 'creating' | 'ready';
  /** Without memory, a screen boots from the saved disk. */
  with_memory: boolean;
  /** Its screen had received a secret by then. */
  has_secrets: boolean;
  /** On the host's disk, beyond the image. Others may share some of it. */
  size_bytes: number | null;
  created_at: string;
}

export interface ForkParams {
  /** Unique on the server. */
  name?: string;
  color?: 'green' | 'lime' | 'teal' | 'cyan' | 'blue' | 'indigo' | 'violet' | 'pink' | 'orange' | 'amber';
  /** Keys are up to 40 of `a-z0-9_.-`. A change replaces them all. */
  labels?: Record<string, string>;
  /** Whether history keeps images and parameters. */
  history_detail?: boolean;
  kind?: Kind;
  /** When a disposable screen is deleted. */
  ends_in_s?: number;
  /** One of its snapshots to copy. By default the screen as it is now. */
  snapshot_id?: string | null;
}

export type Region = [number, number, number, number];

export interface Window {
  x: number;
  y: number;
  width: number;
  height: number;
  id: string;
  title: string;
  app: string;
  active: boolean;
  state: 'normal' | 'maximized' | 'minimized' | 'fullscreen';
}

export interface Mark {
  x: number;
  y: number;
  width: number;
  height: number;
  /** An id from the tree or from marks. */
  id: string;
  role: string;
  name: string;
}

export interface Screenshot {
  screenshot_id: string;
  mime_type: 'image/png' | 'image/webp' | 'image/jpeg';
  width: number;
  height: number;
  screen_width: number;
  screen_height: number;
  region: Region | null;
  captured_at: string;
  /** How many input actions had ended before it. */
  input_seq: number;
  settle_ms: number | null;
  /** False if the desktop was still changing. */
  settled: boolean | null;
  quality: number | null;
  size_bytes: number;
  data: string;
  /** From front to back. */
  windows?: Window[];
  marks?: Mark[];
}

export type ShotSize = string;

export type MaxUpscale = 'fit' | number;

export interface ScreenshotParams {
  size?: ShotSize;
  format?: 'png' | 'webp' | 'jpeg';
  quality?: number;
  /** Lowers quality, then size, to fit. */
  max_bytes?: number;
  /** Zooms in on x0,y0,x1,y1. */
  region?: string;
  /** Gives the units of `region`. */
  screenshot_id?: string;
  max_upscale?: MaxUpscale;
  /** Draws the pointer. */
  cursor?: boolean;
  /** First waits for 300 ms without change, 2 seconds at most. */
  settle?: boolean;
  /** Adds the window list. */
  windows?: boolean;
  /** Draws and lists the ids of what can be acted on in the active window. */
  marks?: boolean;
}

export interface ImageParams {
  size?: ShotSize;
  format?: 'png' | 'webp' | 'jpeg';
  quality?: number;
  /** Lowers quality, then size, to fit. */
  max_bytes?: number;
  /** Zooms in on x0,y0,x1,y1. */
  region?: string;
  /** Gives the units of `region`. */
  screenshot_id?: string;
  max_upscale?: MaxUpscale;
  /** Draws the pointer. */
  cursor?: boolean;
  /** First waits for 300 ms without change, 2 seconds at most. */
  settle?: boolean;
}

export type Space = [number, number];

export interface Element {
  /** Only what can be acted on has one. */
  id: string | null;
  /** AT-SPI's name for it, on every system. */
  role: string;
  name: string;
  /** Never a password's. */
  value: string | null;
  description?: string;
  states: (
    | 'disabled'
    | 'focused'
    | 'checked'
    | 'selected'
    | 'pressed'
    | 'expanded'
    | 'collapsed'
    | 'mixed'
    | 'editable'
    | 'read_only'
    | 'required'
    | 'invalid'
    | 'modal'
  )[];
  /** For `invoke`. Not listed within a web page. */
  actions?: string[];
  x: number | null;
  y: number | null;
  width: number | null;
  height: number | null;
  depth: number;
  /** An index into `elements`. */
  parent: number | null;
  /** Its text comes from a web page. */
  web: boolean;
  offscreen?: boolean;
  closed_items?: number;
  unlisted_children?: number;
  window?: string;
}

export interface TreeTruncated {
  reason: 'timeout' | 'element_cap' | 'row_cap' | 'app_unresponsive' | 'size_cap' | 'input_pending';
  listed: number;
  left: number;
}

export interface Tree {
  screenshot_id: string;
  space: Space;
  window: Window | null;
  /** From front to back. */
  windows: Window[];
  app: string;
  /** False if all of the application's windows had to be read. */
  window_scoped: boolean;
  elements: Element[];
  text?: string;
  complete: boolean;
  truncated: TreeTruncated | null;
  read_ms: number;
}

export interface TreeParams {
  /** A window's id, or `all`. By default, the active one. */
  window?: string;
  /** Keeps what is within x0,y0,x1,y1. */
  region?: string;
  /** Gives the units. It must not be stale. */
  screenshot_id?: string;
  /** Keeps rows with this text, in any case. `a|b` is either. */
  query?: string;
  max_elements?: number;
  budget_ms?: number;
  format?: 'both' | 'text' | 'elements';
}

export interface App {
  id: string;
  name: string;
  comment: string;
  categories: string[];
  terminal: boolean;
  running: boolean;
}

export type Point = [number, number];

export interface ActionResult {
  index: number;
  type: string;
  status: 'ok' | 'failed' | 'not_executed';
  error?: ErrorBody;
  duration_ms: number;
  /** How many went in, also after a failure. */
  typed_chars?: number;
  cursor?: Point;
  /** Only in a call that asks for a screenshot afterwards. */
  screen_changed?: boolean;
  screenshot?: Screenshot;
  /** An id from the tree or from marks. */
  element?: string;
  /** As it was read back, like `checked` and `expanded`. */
  value?: string | null;
  checked?: boolean;
  expanded?: boolean;
  invoked?: string;
  app?: string;
  pid?: number;
  /** The window that an action launched or arranged. For other input, the one that it went to. */
  window?: Window;
}

export interface ExpectationConditionsItem {
  index: number;
  result: 'satisfied' | 'unsatisfied' | 'unknown';
  observed: string | null;
}

export interface Expectation {
  result: 'satisfied' | 'unsatisfied' | 'unknown';
  reason?: string;
  conditions: ExpectationConditionsItem[];
  waited_ms: number;
}

export interface ActionsReply {
  status: 'completed' | 'partial';
  results: ActionResult[];
  screenshot: Screenshot | null;
  /** `if_changed` found no change. */
  screenshot_unchanged: boolean;
  /** The desktop has the input, but the application had not handled it when the server stopped waiting. Look before going on. */
  input_pending?: boolean;
  /** The window with the keyboard at the end. Absent if the guest did not say. */
  active_window?: Window | null;
  /** Those that opened during the call. Absent if the guest did not say. */
  windows_opened?: Window[];
  space: Space;
  tree?: Tree | null;
  expectation?: Expectation;
}

export interface ClickAction {
  /** In the call's space. */
  x?: number;
  /** In the call's space. */
  y?: number;
  /** An id from the tree or from marks. */
  element?: string;
  /** Refuses if the pixels round the target have changed since `screenshot_id`. */
  guard?: boolean;
  button?: 'left' | 'right' | 'middle' | 'back' | 'forward';
  count?: number;
  modifiers?: ('shift' | 'ctrl' | 'alt' | 'super')[];
  type: 'click';
}

export interface MoveAction {
  /** An id from the tree or from marks. */
  element?: string;
  /** Refuses if the pixels round the target have changed since `screenshot_id`. */
  guard?: boolean;
  /** In the call's space. */
  x?: number;
  /** In the call's space. */
  y?: number;
  /** A rest on arrival. */
  dwell_ms?: number;
  type: 'move';
}

export interface MouseDownAction {
  type: 'mouse_down' | 'mouse_up';
  /** In the call's space. */
  x?: number;
  /** In the call's space. */
  y?: number;
  /** An id from the tree or from marks. */
  element?: string;
  /** Refuses if the pixels round the target have changed since `screenshot_id`. */
  guard?: boolean;
  button?: 'left' | 'right' | 'middle' | 'back' | 'forward';
}

export interface DragAction {
  path: Point[];
  /** Refuses if the pixels round the target have changed since `screenshot_id`. */
  guard?: boolean;
  button?: 'left' | 'right' | 'middle' | 'back' | 'forward';
  modifiers?: ('shift' | 'ctrl' | 'alt' | 'super')[];
  type: 'drag';
}

export interface ScrollAction {
  /** In the call's space. */
  x?: number;
  /** In the call's space. */
  y?: number;
  /** An id from the tree or from marks. */
  element?: string;
  /** Refuses if the pixels round the target have changed since `screenshot_id`. */
  guard?: boolean;
  /** Positive is right. */
  dx?: number;
  /** Positive is down. */
  dy?: number;
  /** 100 px make a notch. */
  unit?: 'notch' | 'px';
  modifiers?: ('shift' | 'ctrl' | 'alt' | 'super')[];
  type: 'scroll';
}

export interface TypeAction {
  /** The name of a secret, in place of `text`. */
  secret?: string;
  /** Up to 5,000 characters as keys. */
  text?: string;
  /** Presses Enter afterwards. */
  enter?: boolean;
  /** A pause after each key. */
  delay_ms?: number;
  /** A paste replaces the clipboard. */
  via?: 'keys' | 'paste';
  type: 'type';
}

export interface KeyAction {
  /** Such as `enter` or `ctrl+s`, in any case. */
  keys: string;
  repeat?: number;
  hold_ms?: number;
  type: 'key';
}

export interface KeyDownAction {
  type: 'key_down' | 'key_up';
  /** Such as `enter` or `ctrl+s`, in any case. */
  keys: string;
}

export interface WaitAction {
  type: 'wait';
  ms: number;
}

export interface SettleAction {
  type: 'settle';
  quiet_ms?: number;
  max_ms?: number;
}

export interface CursorPositionAction {
  type: 'cursor_position';
}

export interface ScreenshotAction {
  size?: ShotSize;
  format?: 'png' | 'webp' | 'jpeg';
  quality?: number;
  /** Lowers quality, then size, to fit. */
  max_bytes?: number;
  /** Draws the pointer. */
  cursor?: boolean;
  type: 'screenshot';
}

export interface ZoomAction {
  size?: ShotSize;
  format?: 'png' | 'webp' | 'jpeg';
  quality?: number;
  /** Lowers quality, then size, to fit. */
  max_bytes?: number;
  /** Draws the pointer. */
  cursor?: boolean;
  type: 'zoom';
  region: Region;
  max_upscale?: MaxUpscale;
}

export interface FocusAction {
  type: 'focus';
  window: string;
}

export interface WindowAction {
  type: 'window';
  window: string;
  state?: 'maximize' | 'minimize' | 'restore' | 'close';
  x?: number;
  y?: number;
  width?: number;
  height?: number;
}

export interface LaunchAction {
  type: 'launch';
  /** An id, a name, a part of one, or `browser`, `terminal`, `editor` or `files`. */
  app: string;
  /** Raises a window that it has already. */
  reuse?: boolean;
  /** Has no effect. */
  terminal?: boolean;
}

export interface SetValueAction {
  type: 'set_value';
  /** An id from the tree or from marks. */
  element: string;
  value: string;
}

export interface InvokeAction {
  type: 'invoke';
  /** An id from the tree or from marks. */
  element: string;
  action?: string;
}

export interface SelectAction {
  type: 'select';
  /** An id from the tree or from marks. */
  element: string;
  option: string;
}

export interface CheckAction {
  type: 'check' | 'uncheck' | 'expand' | 'collapse' | 'scroll_to';
  /** An id from the tree or from marks. */
  element: string;
}

export type Action =
  | ClickAction
  | MoveAction
  | MouseDownAction
  | DragAction
  | ScrollAction
  | TypeAction
  | KeyAction
  | KeyDownAction
  | WaitAction
  | SettleAction
  | CursorPositionAction
  | ScreenshotAction
  | ZoomAction
  | FocusAction
  | WindowAction
  | LaunchAction
  | SetValueAction
  | InvokeAction
  | SelectAction
  | CheckAction;

export interface ScreenshotOptions {
  size?: ShotSize;
  format?: 'png' | 'webp' | 'jpeg';
  quality?: number;
  /** Lowers quality, then size, to fit. */
  max_bytes?: number;
  /** Draws the pointer. */
  cursor?: boolean;
  settle_quiet_ms?: number;
  settle_max_ms?: number;
}

export interface ActTreeOptions {
  /** Keeps rows with this text, in any case. `a|b` is either. */
  query?: string;
  max_elements?: number;
  budget_ms?: number;
  format?: 'both' | 'text' | 'elements';
}

export interface Condition {
  text?: string;
  window_title?: string;
  /** The text or title must be absent. */
  gone?: boolean;
  /** An id from the tree or from marks. */
  element?: string;
  value?: string;
  value_contains?: string;
  name_contains?: string;
  enabled?: boolean;
  selected?: boolean;
  checked?: boolean;
  focused?: boolean;
}

export interface Expect {
  conditions: Condition[];
  timeout_ms?: number;
}

export interface ActParams {
  space?: Space;
  /** The screenshot that the call was planned on. After any later input, nothing runs. */
  screenshot_id?: string;
  /** Attaches the settled desktop to the reply. */
  screenshot?: 'none' | 'after' | 'if_changed';
  screenshot_options?: ScreenshotOptions;
  /** The pause between actions. */
  gap_ms?: number;
  /** Attaches the active window's tree. */
  tree?: 'none' | 'after';
  tree_options?: ActTreeOptions;
  expect?: Expect;
}

export interface ClickParams {
  /** In the call's space. */
  x?: number;
  /** In the call's space. */
  y?: number;
  space?: Space;
  /** The screenshot that the call was planned on. After any later input, nothing runs. */
  screenshot_id?: string;
  /** Attaches the settled desktop to the reply. */
  screenshot?: 'none' | 'after' | 'if_changed';
  screenshot_options?: ScreenshotOptions;
  /** An id from the tree or from marks. */
  element?: string;
  /** Refuses if the pixels round the target have changed since `screenshot_id`. */
  guard?: boolean;
  button?: 'left' | 'right' | 'middle' | 'back' | 'forward';
  count?: number;
  modifiers?: ('shift' | 'ctrl' | 'alt' | 'super')[];
}

export interface TypeParams {
  space?: Space;
  /** The screenshot that the call was planned on. After any later input, nothing runs. */
  screenshot_id?: string;
  /** Attaches the settled desktop to the reply. */
  screenshot?: 'none' | 'after' | 'if_changed';
  screenshot_options?: ScreenshotOptions;
  /** The name of a secret, in place of `text`. */
  secret?: string;
  /** Presses Enter afterwards. */
  enter?: boolean;
  /** A pause after each key. */
  delay_ms?: number;
  /** A paste replaces the clipboard. */
  via?: 'keys' | 'paste';
}

export interface TypeSecretParams {
  space?: Space;
  /** The screenshot that the call was planned on. After any later input, nothing runs. */
  screenshot_id?: string;
  /** Attaches the settled desktop to the reply. */
  screenshot?: 'none' | 'after' | 'if_changed';
  screenshot_options?: ScreenshotOptions;
  /** Up to 5,000 characters as keys. */
  text?: string;
  /** Presses Enter afterwards. */
  enter?: boolean;
  /** A pause after each key. */
  delay_ms?: number;
  /** A paste replaces the clipboard. */
  via?: 'keys' | 'paste';
}

export interface PressParams {
  space?: Space;
  /** The screenshot that the call was planned on. After any later input, nothing runs. */
  screenshot_id?: string;
  /** Attaches the settled desktop to the reply. */
  screenshot?: 'none' | 'after' | 'if_changed';
  screenshot_options?: ScreenshotOptions;
  repeat?: number;
  hold_ms?: number;
}

export interface ScrollParams {
  space?: Space;
  /** The screenshot that the call was planned on. After any later input, nothing runs. */
  screenshot_id?: string;
  /** Attaches the settled desktop to the reply. */
  screenshot?: 'none' | 'after' | 'if_changed';
  screenshot_options?: ScreenshotOptions;
  /** In the call's space. */
  x?: number;
  /** In the call's space. */
  y?: number;
  /** An id from the tree or from marks. */
  element?: string;
  /** Refuses if the pixels round the target have changed since `screenshot_id`. */
  guard?: boolean;
  /** Positive is right. */
  dx?: number;
  /** Positive is down. */
  dy?: number;
  /** 100 px make a notch. */
  unit?: 'notch' | 'px';
  modifiers?: ('shift' | 'ctrl' | 'alt' | 'super')[];
}

export interface DragParams {
  space?: Space;
  /** The screenshot that the call was planned on. After any later input, nothing runs. */
  screenshot_id?: string;
  /** Attaches the settled desktop to the reply. */
  screenshot?: 'none' | 'after' | 'if_changed';
  screenshot_options?: ScreenshotOptions;
  /** Refuses if the pixels round the target have changed since `screenshot_id`. */
  guard?: boolean;
  button?: 'left' | 'right' | 'middle' | 'back' | 'forward';
  modifiers?: ('shift' | 'ctrl' | 'alt' | 'super')[];
}

export interface MoveParams {
  /** In the call's space. */
  x?: number;
  /** In the call's space. */
  y?: number;
  space?: Space;
  /** The screenshot that the call was planned on. After any later input, nothing runs. */
  screenshot_id?: string;
  /** Attaches the settled desktop to the reply. */
  screenshot?: 'none' | 'after' | 'if_changed';
  screenshot_options?: ScreenshotOptions;
  /** An id from the tree or from marks. */
  element?: string;
  /** Refuses if the pixels round the target have changed since `screenshot_id`. */
  guard?: boolean;
  /** A rest on arrival. */
  dwell_ms?: number;
}

export interface Tab {
  id: string;
  title: string;
  url: string;
  active: boolean;
}

export interface PageReply {
  op: 'prepare' | 'read' | 'click' | 'fill' | 'select' | 'check' | 'press' | 'navigate' | 'back';
  ready: boolean;
  browser: string | null;
  tab: Tab | null;
  tabs: Tab[];
  text?: string;
  refs?: number;
  truncated?: boolean;
  navigated?: boolean;
  note?: string;
}

export interface PageParams {
  ref?: string;
  /** The text, the option, or `true` or `false`. */
  value?: string;
  /** Such as `enter` or `ctrl+s`, in any case. */
  keys?: string;
  url?: string;
  /** Keeps rows with this text, in any case. `a|b` is either. */
  query?: string;
  tab?: string;
  /** For `prepare`: restarts a browser whose port is closed. */
  relaunch?: boolean;
  read_after?: boolean;
}

export interface BrowserLink {
  /** A WebSocket URL that holds its own ticket. */
  cdp_url: string;
  /** New connections are refused after this. Open ones go on. */
  expires_at: string;
}

export interface Clipboard {
  text: string;
  truncated: boolean;
}

export interface Exec {
  id: string;
  screen_id: string;
  /** Its first 200 characters. Null without history detail. */
  command: string | null;
  /** `lost`: the guest stopped or rebooted, and the result is unknown. */
  status: 'running' | 'exited' | 'killed' | 'timed_out' | 'lost';
  exit_code: number | null;
  signal: string | null;
  /** The guest killed one of its processes for lack of memory. */
  out_of_memory: boolean;
  started_at: string;
  ended_at: string | null;
  duration_ms: number | null;
  /** UTF-8, with invalid bytes replaced, unless `encoding` is `base64`. */
  stdout: string;
  /** UTF-8, with invalid bytes replaced, unless `encoding` is `base64`. */
  stderr: string;
  /** All that the stream has had. */
  stdout_bytes: number;
  /** All that the stream has had. */
  stderr_bytes: number;
  /** The offset behind this reply's output. */
  stdout_next: number;
  /** The offset behind this reply's output. */
  stderr_next: number;
  /** Some of what was asked for is older than the last 1 MiB. */
  output_dropped: boolean;
  incarnation: number;
  /** It runs on a terminal. */
  tty: boolean;
  /** It was started with `tty` or `stdin_open`, to take input. */
  stdin_open: boolean;
  /** For a person's terminal, their id. Nobody else can read it or type in it. */
  private_to: string | null;
}

export interface StartExecTty {
  cols?: number;
  rows?: number;
}

export interface StartExecParams {
  /** For `bash -lc`. Give this or `argv`. */
  command?: string;
  argv?: string[];
  /** By default the home folder. */
  cwd?: string;
  env?: Record<string, string>;
  /** With false, the command gets none of the screen's secrets, and so costs its templates and forks no memory. */
  secrets?: boolean;
  /** Up to 65,536 characters, or up to 2 MiB as base64. */
  stdin?: string;
  /** The input stays open after `stdin`. */
  stdin_open?: boolean;
  /** Runs the command on a terminal, whose output is all in `stdout`. With no command, it runs the user's shell. */
  tty?: StartExecTty;
  /** Of `stdin`, `stdout` and `stderr`. With `base64`, any bytes pass unchanged. */
  encoding?: 'utf8' | 'base64';
  /** 0 for none, which is the default on a terminal. */
  timeout_s?: number;
  /** For the user's shell, 0 by default. */
  wait_s?: number;
  /** For each stream. */
  max_bytes?: number;
  /** Gives the last bytes. */
  tail?: boolean;
}

export interface GetExecParams {
  /** Waits up to this long for news. */
  wait_s?: number;
  /** What ends the wait. */
  until?: 'exit' | 'output';
  /** A byte offset. */
  stdout_from?: number;
  /** A byte offset. */
  stderr_from?: number;
  /** For each stream. */
  max_bytes?: number;
  /** Gives the last bytes. */
  tail?: boolean;
  /** Of `stdin`, `stdout` and `stderr`. With `base64`, any bytes pass unchanged. */
  encoding?: 'utf8' | 'base64';
}

export interface KillExecParams {
  signal?: 'TERM' | 'INT' | 'KILL';
}

export interface StdinWritten {
  written_bytes: number;
  closed: boolean;
}

export interface WriteStdinParams {
  /** Up to 65,536 characters, or up to 2 MiB as base64. */
  data?: string;
  /** Of `stdin`, `stdout` and `stderr`. With `base64`, any bytes pass unchanged. */
  encoding?: 'utf8' | 'base64';
  /** Ends the input after `data`. On a terminal, it types Ctrl+D. */
  close?: boolean;
}

export interface Port {
  port: number;
  /** With `token`, each request needs the header `Kubi-Port-Token`. With `link`, the URL alone is enough. */
  access: 'token' | 'link';
  /** It has no slash at its end. */
  url: string;
  /** Null for a link. */
  token: string | null;
  screen_id: string;
  created_at: string;
}

export interface OpenPortParams {
  /** With `token`, each request needs the header `Kubi-Port-Token`. With `link`, the URL alone is enough. */
  access?: 'token' | 'link';
}

export interface DeleteFileParams {
  /** Also deletes a folder that is not empty. */
  recursive?: boolean;
}

export interface FileInfo {
  name: string;
  type: 'file' | 'dir' | 'symlink' | 'other';
  size_bytes: number;
  modified_at: string;
  /** Absolute. */
  path: string;
  mode: string;
  /** If the path is a link, what the link says. */
  link_target: string | null;
}

export interface MoveFileParams {
  /** Replaces a file or link at `to`. */
  overwrite?: boolean;
}

export interface FileEntry {
  name: string;
  type: 'file' | 'dir' | 'symlink' | 'other';
  size_bytes: number;
  modified_at: string;
}

export interface ListFilesParams {
  /** By default the home folder. */
  path?: string;
}

export interface ViewLink {
  /** The ticket is in the fragment. */
  url: string;
  /** `interactive` is for people. It carries input while its maker has control. */
  mode: 'view' | 'interactive';
  expires_at: string;
  session_expires_at: string;
}

export interface ViewLinkParams {
  /** `interactive` is for people. It carries input while its maker has control. */
  mode?: 'view' | 'interactive';
}

export interface ControlParams {
  /** Waits up to this long for news. */
  wait_s?: number;
  /** What you last saw. The wait ends as soon as `held` differs from it, so no change is missed. */
  held?: boolean;
}

export interface Handover {
  /** `released`: the person handed control back. `lapsed`: it ended without that, as when they went idle. */
  status: 'not_taken' | 'held' | 'released' | 'lapsed';
  /** Whose control ended, and why. */
  summary: string | null;
  ended_at: string | null;
  cursor: string;
}

export interface HandoverParams {
  /** Waits up to this long for news. */
  wait_s?: number;
  /** From an earlier reply. Without it, a hold counts if it ends after your last call in the screen's history. */
  cursor?: string;
}

export interface HistoryEntryVendorCall {
  vendor: 'anthropic' | 'openai' | 'gemini';
  /** The [x, y] points of each action. */
  paths: number[][][];
  /** The [width, height] that they are in, unless that is the screenshot's. */
  space: number[] | null;
  zooms: boolean;
}

export interface HistoryEntry {
  id: string;
  at: string;
  screen_id: string;
  /** `call`, or an event such as `screen.created`. */
  kind: string;
  /** A call's operationId. */
  operation: string | null;
  actor: Actor;
  run: string | null;
  summary: string;
  /** The body, or else the query. With both, the query is in `query`. Null without detail, or for a call refused before it was read. */
  params: Record<string, unknown> | null;
  /** For a vendor's computer-use call, whose `params` are in the vendor's format, where it has pointed. */
  vendor_call: HistoryEntryVendorCall | null;
  /** `ok`, or an error code. */
  result: string;
  duration_ms: number | null;
  screenshot_id: string | null;
  screenshot_saved: boolean;
  request_id: string | null;
}

export interface HistoryParams {
  /** A row's id. Gives newer rows, oldest first. */
  since?: string;
  /** Waits up to this long for news. */
  wait_s?: number;
  run?: string;
  /** `app` is Kubi's, and matches no row. */
  actor?: 'api_key' | 'person' | 'system' | 'app';
  errors_only?: boolean;
}

export interface HostListFleet {
  /** Whether the answering host reaches etcd. If not, the list is as last known. */
  quorum: boolean;
}

export interface HostList {
  data: Host[];
  next: null;
  /** Null for a server that is in no fleet. */
  fleet: HostListFleet | null;
}

export interface Key {
  name: string;
  permissions: ('read' | 'control' | 'exec' | 'power' | 'network')[];
  /** Null for every screen. */
  screen_ids: string[] | null;
  expires_at: string | null;
  id: string;
  created_at: string;
  revoked_at: string | null;
  secret: string | null;
}

export interface ViewLinkCheck {
  screen_name: string;
  /** `interactive` is for people. It carries input while its maker has control. */
  mode: 'view' | 'interactive';
  expires_at: string;
  session_expires_at: string;
}
