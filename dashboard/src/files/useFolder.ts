import { useEffect, useRef, useState } from 'preact/hooks';
import type { FileEntry, Page } from '../api/types';
import { maxPageSize, type GuestFiles } from './GuestFiles';
import { isPlain } from './paths';
import { attempt } from './problems';

const pageSize = 200;

export interface Listing extends Page<FileEntry> {
  /** Absolute. */
  path: string;
}

interface Folder {
  /** After a failure, the last folder that could be read stays. */
  listing?: Listing;
  error?: unknown;
  busy: boolean;
  /** The path can also be from the home folder. */
  open: (path: string) => void;
  refresh: () => void;
  showMore: () => void;
}

/** The folder that a person is looking at. It is not polled, because each listing is a row of the screen's history. */
export function useFolder(files: GuestFiles): Folder {
  const [state, setState] = useState<Pick<Folder, 'listing' | 'error' | 'busy'>>({ busy: false });
  const loading = useRef<AbortController>();
  useEffect(() => () => loading.current?.abort(), []);

  const load = (path: string, read: (signal: AbortSignal) => Promise<Listing>) => {
    loading.current?.abort();
    const { signal } = (loading.current = new AbortController());
    setState(({ listing }) => ({ listing, busy: true }));
    attempt(path === '.' ? 'open the home folder' : `open “${path}”`, read(signal)).then(
      (listing) => signal.aborted || setState({ listing, busy: false }),
      (error: unknown) => signal.aborted || setState(({ listing }) => ({ listing, error, busy: false })),
    );
  };
  const open = (given: string, count = pageSize) =>
    load(given, async (signal) => {
      const path = isPlain(given) ? given : (await files.stat(given, signal)).path;
      return { path, ...(await files.list(path, count, null, signal)) };
    });

  const { listing } = state;
  return {
    ...state,
    open,
    refresh: () => open(listing?.path ?? '.', Math.min(maxPageSize, (listing?.data.length ?? 0) + pageSize)),
    showMore: () => {
      if (!listing) return;
      load(listing.path, async (signal) => {
        const { data, next } = await files.list(listing.path, pageSize, listing.next, signal);
        return { path: listing.path, data: [...listing.data, ...data], next };
      });
    },
  };
}
