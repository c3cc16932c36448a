import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { call, messageOf } from '../api/client';
import { sleep } from '../lib/loop';
import { openView, ticketOf, type View } from '../live/connect';
import type { SharedClipboard } from '../live/SharedClipboard';
import { toast } from '../ui/Toasts';
import { shareClipboard } from './clipboard';
import { channels } from './release';

/** The server ends a view after 60 minutes. The next one opens before that, so that no key falls between them. */
const renewalMs = 55 * 60_000;
const retryMs = 1500;

export interface PersonsView extends View {
  clipboard: SharedClipboard;
}

interface LiveView {
  /** Set while there is a picture. */
  view?: PersonsView;
  problem?: string;
}

async function openPersonsView(surface: HTMLElement, screenId: string, signal: AbortSignal): Promise<PersonsView> {
  const link = await call<{ url: string }>('POST', `/screens/${screenId}/viewer`, {
    body: { mode: 'interactive' },
    signal,
  });
  const clipboard = shareClipboard(screenId, (paste) => view.channel.paste(paste));
  const view: View = openView(surface, screenId, ticketOf(link.url), signal, {
    onStall: () => view.close('The connection has stopped answering.'),
    onCopy: (copy) => void clipboard.guestCopied(copy),
    onLoss: () => toast({ text: 'Some of your input did not reach the screen', tone: 'warn' }),
  });
  return { ...view, clipboard };
}

/** Keeps a view of a running screen open, with a fresh ticket whenever it closes or stalls. */
export function useLiveView(surface: RefObject<HTMLElement>, screenId: string, running: boolean): LiveView {
  const [live, setLive] = useState<LiveView>({});

  useEffect(() => {
    const element = surface.current;
    if (!running || !element) return;
    const stop = new AbortController();
    const { signal } = stop;
    let current: View | undefined;

    const watchOnce = async () => {
      const view = await openPersonsView(element, screenId, signal);
      view.rfb.addEventListener('connect', () => {
        const previous = current;
        current = view;
        channels.set(screenId, view.channel);
        setLive({ view });
        // Keys go on to the old view until the page has been drawn anew.
        if (previous) void sleep(retryMs, signal).then(() => previous.close());
      });
      const ending = await Promise.race([view.closed, sleep(renewalMs, signal)]);
      if (ending) throw new Error(ending.reason || 'The connection was lost.');
    };
    const keepWatching = async () => {
      while (!signal.aborted) {
        await watchOnce().catch(async (error: unknown) => {
          if (!signal.aborted) setLive({ problem: messageOf(error) });
          await sleep(retryMs, signal);
        });
      }
    };

    void keepWatching();
    return () => {
      stop.abort();
      channels.delete(screenId);
      setLive({});
    };
  }, [screenId, running]);

  return live;
}
