import type RFB from '@novnc/novnc';
import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { call, messageOf } from '../api/client';
import { closeCodes, openView, ticketOf } from '../live/connect';
import { sleep } from '../lib/loop';

interface LiveView {
  /** Set while there is a picture. */
  rfb?: RFB;
  problem?: string;
}

/** Keeps a view of a running screen open, with a fresh ticket whenever it closes. */
export function useLiveView(surface: RefObject<HTMLElement>, screenId: string, running: boolean): LiveView {
  const [view, setView] = useState<LiveView>({});

  useEffect(() => {
    const element = surface.current;
    if (!running || !element) return;
    const stop = new AbortController();
    const { signal } = stop;

    const watchOnce = async () => {
      const link = await call<{ url: string }>('POST', `/screens/${screenId}/viewer`, {
        body: { mode: 'interactive' },
        signal,
      });
      const { rfb, closed } = openView(element, screenId, ticketOf(link.url), signal);
      rfb.addEventListener('connect', () => setView({ rfb }));
      const { code, reason } = await closed;
      if (code !== closeCodes.timeUp) throw new Error(reason || 'The connection was lost.');
    };
    const keepWatching = async () => {
      while (!signal.aborted) {
        await watchOnce().catch(async (error: unknown) => {
          if (!signal.aborted) setView({ problem: messageOf(error) });
          await sleep(1500, signal);
        });
      }
    };

    void keepWatching();
    return () => {
      stop.abort();
      setView({});
    };
  }, [screenId, running]);

  return view;
}
