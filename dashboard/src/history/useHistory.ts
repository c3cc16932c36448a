import { useEffect, useState } from 'preact/hooks';
import { get, withQuery } from '../api/client';
import type { HistoryRow, Page } from '../api/types';
import { repeatWhileVisible, sleep } from '../lib/loop';

const pageSize = 50;
/** A page that stays open for days must not grow without end. */
const keptRows = 300;

interface History {
  /** Newest first. Undefined until the first page is there. */
  rows?: HistoryRow[];
  loadOlder?: () => Promise<void>;
}

export function useHistory(screenId: string, errorsOnly: boolean): History {
  const [state, setState] = useState<{ rows?: HistoryRow[]; more?: boolean; room: number }>({ room: keptRows });
  const fetchPage = (query: Record<string, string | number | undefined>, signal?: AbortSignal) =>
    get<Page<HistoryRow>>(
      withQuery(`/screens/${screenId}/history`, { limit: pageSize, errors_only: errorsOnly, ...query }),
      signal,
    );

  useEffect(() => {
    let newest: string | undefined;
    setState({ room: keptRows });
    return repeatWhileVisible(250, async (signal) => {
      const page = await fetchPage(newest ? { since: newest, wait_s: 25 } : {}, signal);
      signal.throwIfAborted();
      if (!newest) {
        newest = page.data[0]?.id;
        setState({ rows: page.data, more: page.next !== null, room: keptRows });
        if (!newest) await sleep(2000, signal);
      } else if (page.data.length === pageSize) {
        // Far behind, as after hours in the background: starting over is quicker than catching up.
        newest = undefined;
      } else if (page.data.length > 0) {
        const added = [...page.data].reverse();
        newest = added[0]?.id;
        setState(({ rows = [], more, room }) => ({
          rows: [...added, ...rows].slice(0, room),
          more: more === true || added.length + rows.length > room,
          room,
        }));
      }
    });
  }, [screenId, errorsOnly]);

  const loadOlder = async () => {
    const after = state.rows?.at(-1)?.id;
    const page = await fetchPage({ after });
    setState((now) => {
      if (!now.rows || now.rows.at(-1)?.id !== after) return now;
      const rows = [...now.rows, ...page.data];
      return { rows, more: page.next !== null, room: rows.length + keptRows };
    });
  };
  return { rows: state.rows, loadOlder: state.more ? loadOlder : undefined };
}
