// The API's types are generated with the TypeScript client. This file passes them on, and narrows a few of them.
import type * as api from '../../../clients/typescript/src/types';

export type {
  Control,
  ErrorBody,
  Exec,
  FileEntry,
  FileInfo,
  Host,
  HostList,
  Key,
  Named,
  Operation,
  Point,
  Port,
  Resources,
  ScreenInfo as Screen,
  Secret,
  Size,
  Snapshot,
  State,
  Template,
  ViewLinkCheck,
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

export interface ActionParams {
  type?: string;
  x?: number;
  y?: number;
  path?: api.Point[] | string;
  region?: unknown;
}

export interface VendorCall extends Omit<api.HistoryEntryVendorCall, 'paths'> {
  paths: api.Point[][];
}

export interface HistoryRow extends Omit<api.HistoryEntry, 'params' | 'vendor_call'> {
  vendor_call: VendorCall | null;
  /** For a vendor's call, `params` is the vendor's own block, which can have any shape. */
  params: (ActionParams & { actions?: ActionParams[]; space?: api.Point; screenshot_id?: string }) | null;
}
