import { Store } from '../lib/store';
import { learnServerTime } from './clock';
import type { ErrorBody, Me, Page } from './types';

/** Undefined until the server has said, and null when nobody is signed in. */
export const session = new Store<Me | null | undefined>(undefined);
export const reachable = new Store(true);
/** Counts this tab's changes, so that whatever shows server state can read it again at once. */
export const changes = new Store(0);
export const changed = (): void => changes.set(changes.value + 1);

// The server answers every call within 30 seconds.
const timeLimitMs = 35_000;

export class ApiError extends Error {
  constructor(
    readonly body: ErrorBody,
    readonly status = 0,
  ) {
    super(body.message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
export const hasStatus = (error: unknown, status: number): error is ApiError =>
  error instanceof ApiError && error.status === status;
export const isUnavailable = (error: unknown): boolean =>
  error instanceof ApiError && error.body.code === 'SCREEN_UNAVAILABLE';

interface Options {
  body?: object;
  signal?: AbortSignal;
}

async function exchange(method: string, path: string, { body, signal }: Options): Promise<Response | null> {
  const stop = new AbortController();
  const abort = () => stop.abort();
  const timer = setTimeout(abort, timeLimitMs);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', abort);
  try {
    return await fetch(`/v1${path}`, {
      method,
      headers: body && { 'Content-Type': 'application/json' },
      body: body && JSON.stringify(body),
      cache: 'no-store',
      signal: stop.signal,
    });
  } catch {
    signal?.throwIfAborted();
    return null;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

export async function request(method: string, path: string, options: Options = {}): Promise<Response> {
  const response = await exchange(method, path, options);
  // A failure that is not JSON comes from a proxy that has lost the server.
  if (!response || !(response.ok || response.headers.get('Content-Type')?.includes('json'))) {
    reachable.set(false);
    throw new Error('The server cannot be reached.');
  }
  reachable.set(true);
  learnServerTime(response.headers.get('Date'));
  if (response.ok) return response;
  throw refusal(response.status, await response.json());
}

/** The error in a failed call's JSON reply. */
export function refusal(status: number, reply: unknown): ApiError {
  if (status === 401) session.set(null);
  return new ApiError((reply as { error: ErrorBody }).error, status);
}

export async function call<T>(method: string, path: string, options?: Options): Promise<T> {
  const response = await request(method, path, options);
  return (response.status === 204 ? undefined : await response.json()) as T;
}

export const get = <T>(path: string, signal?: AbortSignal): Promise<T> => call<T>('GET', path, { signal });

export async function change<T>(method: 'POST' | 'PUT' | 'DELETE', path: string, body?: object): Promise<T> {
  try {
    return await call<T>(method, path, { body });
  } finally {
    changed();
  }
}

export function withQuery(path: string, query: Record<string, string | number | boolean | null | undefined>): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `${path}?${new URLSearchParams(pairs).toString()}`;
}

type Query = Record<string, string>;

/** The start of a list, as one page of up to `count` items. */
export async function getFirst<T>(count: number, path: string, query: Query, signal?: AbortSignal): Promise<Page<T>> {
  const data: T[] = [];
  let next: string | null = null;
  do {
    const limit = Math.min(100, count - data.length);
    const page: Page<T> = await get(withQuery(path, { ...query, limit, after: next }), signal);
    data.push(...page.data);
    next = page.next;
  } while (next && data.length < count);
  return { data, next };
}

export const getAll = async <T>(path: string, query: Query, signal?: AbortSignal): Promise<T[]> =>
  (await getFirst<T>(Infinity, path, query, signal)).data;
