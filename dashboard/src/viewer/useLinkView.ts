import type { RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call } from '../api/client';
import type { ViewLinkCheck } from '../api/types';
import { openView } from '../live/connect';
import { broken, closing, refusal, type Ending } from './endings';

const heldSuffix = ': a person has control';

export interface LinkView {
  phase: 'checking' | 'ready' | 'connecting' | 'live' | 'held' | 'ended';
  /** The connection is silent. The link cannot open again, so the view waits for it. */
  stalled?: boolean;
  link?: ViewLinkCheck;
  ending?: Ending;
}

/** Opening the view uses the link up, so nothing does that but the returned function. */
export function useLinkView(
  surface: RefObject<HTMLElement>,
  screenId: string,
  ticket: string,
): [LinkView, watch: () => void] {
  const [view, setView] = useState<LinkView>(ticket ? { phase: 'checking' } : { phase: 'ended', ending: broken });
  const opened = useRef(false);
  const update = (change: Partial<LinkView>) => setView((before) => ({ ...before, ...change }));
  const refuse = (error: unknown) => update({ phase: 'ended', ending: refusal(error) });
  const check = () => call<ViewLinkCheck>('POST', `/screens/${screenId}/viewer/check`, { body: { ticket } });

  useEffect(() => {
    if (ticket) check().then((link) => update({ phase: 'ready', link }), refuse);
  }, []);

  const watch = async (element: HTMLElement) => {
    update({ phase: 'connecting' });
    const { rfb, closed } = openView(element, screenId, ticket, new AbortController().signal, {
      onStall: (stalled) => update({ stalled }),
    });
    const seen = { named: false };
    rfb.addEventListener('desktopname', (event) => {
      seen.named = true;
      update({ phase: (event as CustomEvent<{ name: string }>).detail.name.endsWith(heldSuffix) ? 'held' : 'live' });
    });
    const event = await closed;
    // A browser does not say why a WebSocket was refused.
    if (!seen.named) await check();
    update({ phase: 'ended', ending: closing(event) });
  };

  const watchOnce = () => {
    if (opened.current || !surface.current) return;
    opened.current = true;
    watch(surface.current).catch(refuse);
  };
  return [view, watchOnce];
}
