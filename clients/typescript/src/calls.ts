// Made from api/openapi.yaml by `python3 -m clients.generate`. Do not edit.
import type { Api, Image } from './api.js';
import type { Screen } from './screen.js';
import type * as t from './types.js';

export abstract class ClientCalls {
  protected abstract readonly api: Api;
  protected abstract adopt(operation: t.Operation): Screen;

  /** Create a screen and start it. */
  async create(options: t.CreateParams = {}): Promise<Screen> {
    return this.adopt(await this.api.finish({ verb: 'POST', path: '/screens', body: options }));
  }

  /** List screens, newest first. */
  screens(options: t.ScreensParams = {}): AsyncGenerator<t.ScreenInfo, void> {
    return this.api.pages({ verb: 'GET', path: '/screens', query: { ...options, limit: 100 } });
  }

  /** Read an operation, or wait for it to change. */
  operation(operationId: string, options: t.OperationParams = {}): Promise<t.Operation> {
    return this.api.json({ verb: 'GET', path: `/operations/${encodeURIComponent(operationId)}`, query: options });
  }

  /** Save a screen as a template for new ones. */
  createTemplate(screenId: string, name: string): Promise<t.Operation> {
    return this.api.finish({ verb: 'POST', path: '/templates', body: { screen_id: screenId, name } });
  }

  /** List templates, newest first. */
  templates(): AsyncGenerator<t.Template, void> {
    return this.api.pages({ verb: 'GET', path: '/templates', query: { limit: 100 } });
  }

  /** Read a template. */
  template(templateId: string): Promise<t.Template> {
    return this.api.json({ verb: 'GET', path: `/templates/${encodeURIComponent(templateId)}` });
  }

  /** Delete a template. */
  deleteTemplate(templateId: string): Promise<void> {
    return this.api.nothing({ verb: 'DELETE', path: `/templates/${encodeURIComponent(templateId)}` });
  }

  /** List the hosts, with their health and load. */
  hosts(): Promise<t.Host[]> {
    return this.api.items({ verb: 'GET', path: '/hosts' });
  }

  /** See that the server answers. */
  health(): Promise<t.Health> {
    return this.api.json({ verb: 'GET', path: '/health' });
  }

  /** See that the server has all it needs to start screens. */
  ready(): Promise<t.Health> {
    return this.api.json({ verb: 'GET', path: '/ready' });
  }

  /** Get metrics for Prometheus. */
  metrics(): Promise<string> {
    return this.api.text({ verb: 'GET', path: '/metrics' });
  }

  /** List the secrets, without their values. */
  secrets(): Promise<t.Secret[]> {
    return this.api.items({ verb: 'GET', path: '/secrets' });
  }

  /** Describe the caller and the server's limits. */
  me(): Promise<t.Me> {
    return this.api.json({ verb: 'GET', path: '/me' });
  }
}

export abstract class ScreenCalls {
  protected abstract readonly api: Api;
  protected abstract readonly path: string;
  protected abstract adopt(operation: t.Operation): Screen;

  /** Read a screen's status. */
  info(): Promise<t.ScreenInfo> {
    return this.api.json({ verb: 'GET', path: this.path });
  }

  /** Change what describes a screen. */
  update(options: t.UpdateParams = {}): Promise<t.ScreenInfo> {
    return this.api.json({ verb: 'PATCH', path: this.path, body: options });
  }

  /** Delete a screen. */
  delete(): Promise<t.Operation> {
    return this.api.finish({ verb: 'DELETE', path: this.path });
  }

  /** Boot a stopped or failed screen, or resume a paused one. */
  start(): Promise<t.Operation> {
    return this.api.finish({ verb: 'POST', path: `${this.path}/start` });
  }

  /** Shut a screen down and keep its disk. */
  stop(options: t.StopParams = {}): Promise<t.Operation> {
    return this.api.finish({ verb: 'POST', path: `${this.path}/stop`, body: options });
  }

  /** Stop a screen and start it again. */
  restart(): Promise<t.Operation> {
    return this.api.finish({ verb: 'POST', path: `${this.path}/restart` });
  }

  /** Write a screen's memory to disk, and free it. */
  pause(): Promise<t.Operation> {
    return this.api.finish({ verb: 'POST', path: `${this.path}/pause` });
  }

  /** Make a screen persistent or disposable. */
  convert(kind: t.Kind): Promise<t.Operation> {
    return this.api.finish({ verb: 'POST', path: `${this.path}/convert`, body: { kind } });
  }

  /** Erase a deleted screen's disk and snapshots now. */
  purge(): Promise<t.Operation> {
    return this.api.finish({ verb: 'POST', path: `${this.path}/purge` });
  }

  /** List a screen's operations, newest first. */
  operations(): AsyncGenerator<t.Operation, void> {
    return this.api.pages({ verb: 'GET', path: `${this.path}/operations`, query: { limit: 100 } });
  }

  /** Save a screen as it is now, to reset to or fork from. */
  snapshot(options: t.SnapshotParams = {}): Promise<t.Operation> {
    return this.api.finish({ verb: 'POST', path: `${this.path}/snapshots`, body: options });
  }

  /** List a screen's snapshots, newest first. */
  snapshots(): AsyncGenerator<t.Snapshot, void> {
    return this.api.pages({ verb: 'GET', path: `${this.path}/snapshots`, query: { limit: 100 } });
  }

  /** Delete a snapshot. */
  deleteSnapshot(snapshotId: string): Promise<void> {
    return this.api.nothing({ verb: 'DELETE', path: `${this.path}/snapshots/${encodeURIComponent(snapshotId)}` });
  }

  /** Put a screen back to a snapshot, or to how it began. */
  reset(snapshotId: string | null): Promise<t.Operation> {
    return this.api.finish({ verb: 'POST', path: `${this.path}/reset`, body: { snapshot_id: snapshotId } });
  }

  /** Make a new screen that is a copy of this one. */
  async fork(options: t.ForkParams = {}): Promise<Screen> {
    return this.adopt(await this.api.finish({ verb: 'POST', path: `${this.path}/fork`, body: options }));
  }

  /** Take a screenshot, as JSON. */
  screenshot(options: t.ScreenshotParams = {}): Promise<t.Screenshot> {
    return this.api.json({ verb: 'GET', path: `${this.path}/screenshot`, query: options });
  }

  /** Take a screenshot, as image bytes. */
  image(options: t.ImageParams = {}): Promise<Image> {
    return this.api.image({ verb: 'GET', path: `${this.path}/screenshot/image`, query: options });
  }

  /** Read a window as text. */
  tree(options: t.TreeParams = {}): Promise<t.Tree> {
    return this.api.json({ verb: 'GET', path: `${this.path}/accessibility`, query: options });
  }

  /** List the applications that `launch` can start. */
  apps(): Promise<t.App[]> {
    return this.api.items({ verb: 'GET', path: `${this.path}/apps` });
  }

  /** Run up to 20 actions in order. */
  act(actions: t.Action[], options: t.ActParams = {}): Promise<t.ActionsReply> {
    return this.api.act({ verb: 'POST', path: `${this.path}/actions`, body: { ...options, actions } });
  }

  /** Click at a point, or where the pointer is. */
  click(options: t.ClickParams = {}): Promise<t.ActionsReply> {
    return this.api.act({ verb: 'POST', path: `${this.path}/click`, body: options });
  }

  /** Type any Unicode text. */
  type(text: string, options: t.TypeParams = {}): Promise<t.ActionsReply> {
    return this.api.act({ verb: 'POST', path: `${this.path}/type`, body: { ...options, text } });
  }

  /** Type the value of the secret with this name. */
  typeSecret(secret: string, options: t.TypeSecretParams = {}): Promise<t.ActionsReply> {
    return this.api.act({ verb: 'POST', path: `${this.path}/type`, body: { ...options, secret } });
  }

  /** Press a key or a chord. */
  press(keys: string, options: t.PressParams = {}): Promise<t.ActionsReply> {
    return this.api.act({ verb: 'POST', path: `${this.path}/press`, body: { ...options, keys } });
  }

  /** Turn the wheel. */
  scroll(options: t.ScrollParams = {}): Promise<t.ActionsReply> {
    return this.api.act({ verb: 'POST', path: `${this.path}/scroll`, body: options });
  }

  /** Drag along a path. */
  drag(path: t.Point[], options: t.DragParams = {}): Promise<t.ActionsReply> {
    return this.api.act({ verb: 'POST', path: `${this.path}/drag`, body: { ...options, path } });
  }

  /** Move the pointer. */
  move(options: t.MoveParams = {}): Promise<t.ActionsReply> {
    return this.api.act({ verb: 'POST', path: `${this.path}/move`, body: options });
  }

  /** Read or drive the browser's current tab. */
  page(
    op: 'prepare' | 'read' | 'click' | 'fill' | 'select' | 'check' | 'press' | 'navigate' | 'back',
    options: t.PageParams = {},
  ): Promise<t.PageReply> {
    return this.api.json({ verb: 'POST', path: `${this.path}/page`, body: { ...options, op } });
  }

  /** Start the browser if need be, and get a DevTools URL for Playwright or Puppeteer. */
  browser(): Promise<t.BrowserLink> {
    return this.api.json({ verb: 'POST', path: `${this.path}/browser` });
  }

  /** Read the clipboard's text. */
  clipboard(): Promise<t.Clipboard> {
    return this.api.json({ verb: 'GET', path: `${this.path}/clipboard` });
  }

  /** Put text on the clipboard. */
  setClipboard(text: string): Promise<t.Clipboard> {
    return this.api.json({ verb: 'PUT', path: `${this.path}/clipboard`, body: { text } });
  }

  /** Run a command. */
  startExec(options: t.StartExecParams = {}): Promise<t.Exec> {
    return this.api.json({ verb: 'POST', path: `${this.path}/exec`, body: options });
  }

  /** List the commands that are running, newest first. */
  execs(): Promise<t.Exec[]> {
    return this.api.items({ verb: 'GET', path: `${this.path}/exec` });
  }

  /** Follow a command. */
  getExec(execId: string, options: t.GetExecParams = {}): Promise<t.Exec> {
    return this.api.json({ verb: 'GET', path: `${this.path}/exec/${encodeURIComponent(execId)}`, query: options });
  }

  /** Signal a command's process group. */
  killExec(execId: string, options: t.KillExecParams = {}): Promise<t.Exec> {
    return this.api.json({ verb: 'POST', path: `${this.path}/exec/${encodeURIComponent(execId)}/kill`, body: options });
  }

  /** Send input to a command that has `tty` or `stdin_open`. */
  writeStdin(execId: string, options: t.WriteStdinParams = {}): Promise<t.StdinWritten> {
    return this.api.json({
      verb: 'POST',
      path: `${this.path}/exec/${encodeURIComponent(execId)}/stdin`,
      body: options,
    });
  }

  /** List the open ports, by number. */
  ports(): Promise<t.Port[]> {
    return this.api.items({ verb: 'GET', path: `${this.path}/ports` });
  }

  /** Give a service in the guest a URL for HTTP and WebSocket. */
  openPort(port: number, options: t.OpenPortParams = {}): Promise<t.Port> {
    return this.api.json({ verb: 'PUT', path: `${this.path}/ports/${encodeURIComponent(port)}`, body: options });
  }

  /** Read an open port. */
  port(port: number): Promise<t.Port> {
    return this.api.json({ verb: 'GET', path: `${this.path}/ports/${encodeURIComponent(port)}` });
  }

  /** Close a port, and end its connections. */
  closePort(port: number): Promise<void> {
    return this.api.nothing({ verb: 'DELETE', path: `${this.path}/ports/${encodeURIComponent(port)}` });
  }

  /** Delete a file, a link or a folder. */
  deleteFile(path: string, options: t.DeleteFileParams = {}): Promise<void> {
    return this.api.nothing({ verb: 'DELETE', path: `${this.path}/files`, query: { ...options, path } });
  }

  /** Move or rename a file, a link or a folder. */
  moveFile(from: string, to: string, options: t.MoveFileParams = {}): Promise<t.FileInfo> {
    return this.api.json({ verb: 'POST', path: `${this.path}/files/move`, body: { ...options, from, to } });
  }

  /** Describe a file or a folder. */
  stat(path: string): Promise<t.FileInfo> {
    return this.api.json({ verb: 'GET', path: `${this.path}/stat`, query: { path } });
  }

  /** Make a folder and its parents, unless it exists. */
  makeDir(path: string): Promise<t.FileInfo> {
    return this.api.json({ verb: 'POST', path: `${this.path}/dir`, body: { path } });
  }

  /** List a folder, folders first. */
  listFiles(options: t.ListFilesParams = {}): AsyncGenerator<t.FileEntry, void> {
    return this.api.pages({ verb: 'GET', path: `${this.path}/dir`, query: { ...options, limit: 1000 } });
  }

  /** Make a link to the live view. */
  viewLink(options: t.ViewLinkParams = {}): Promise<t.ViewLink> {
    return this.api.json({ verb: 'POST', path: `${this.path}/viewer`, body: options });
  }

  /** See who has control, or wait until that changes. */
  control(options: t.ControlParams = {}): Promise<t.Control> {
    return this.api.json({ verb: 'GET', path: `${this.path}/control`, query: options });
  }

  /** Wait until a person has taken control and has gone again. */
  handover(options: t.HandoverParams = {}): Promise<t.Handover> {
    return this.api.json({ verb: 'GET', path: `${this.path}/handover`, query: options });
  }

  /** List calls and events, newest first. */
  history(options: t.HistoryParams = {}): AsyncGenerator<t.HistoryEntry, void> {
    return this.api.pages({ verb: 'GET', path: `${this.path}/history`, query: { ...options, limit: 100 } });
  }

  /** Get an earlier screenshot, exactly as it was sent. */
  savedImage(screenshotId: string): Promise<Image> {
    return this.api.image({ verb: 'GET', path: `${this.path}/screenshots/${encodeURIComponent(screenshotId)}` });
  }
}
