// The API's types are the TypeScript client's. That leaves out lists and the calls for people, which are here.
import type * as api from '../../../clients/typescript/src/types';

export type {
  Control,
  ErrorBody,
  Exec,
  Host,
  Named,
  Operation,
  Point,
  Resources,
  ScreenInfo as Screen,
  Secret,
  Size,
  Snapshot,
  State,
  Template,
} from '../../../clients/typescript/src/types';

export interface Page<T> {
  data: T[];
  next: string | null;
}

/** The dashboard's caller is always a person. */
export interface Me extends api.Me {
  user: api.Named;
  limits: Required<api.MeLimits>;
}

export type Saved = api.Snapshot | api.Template;

export interface HostList extends Page<api.Host> {
  fleet: { quorum: boolean } | null;
}

export interface ViewLinkCheck {
  screen_name: string;
  expires_at: string;
  session_expires_at: string;
}

export interface ActionParams {
  type?: string;
  x?: number;
  y?: number;
  path?: api.Point[] | string;
  region?: unknown;
}

export interface HistoryRow extends Omit<api.HistoryEntry, 'params'> {
  /** For a vendor's call this is the vendor's own block, of any shape. */
  params: (ActionParams & { actions?: ActionParams[]; space?: api.Point; screenshot_id?: string }) | null;
}

export interface Key {
  id: string;
  name: string;
  permissions: string[];
  screen_ids: string[] | null;
  expires_at: string | null;
  created_at: string;
  revoked_at: string | null;
  secret: string | null;
}
