import RFB from '@novnc/novnc';
import { SideChannel, type Listener } from './SideChannel';
import { keepTapsApart } from './taps';

export const closeCodes = { serverStopped: 1001, timeUp: 4001, revoked: 4002, screenStopped: 4003, gaveWay: 4004 };

export const ticketOf = (url: string): string =>
  new URLSearchParams(new URL(url, location.href).hash.slice(1)).get('t') ?? '';

export interface Closing {
  code: number;
  reason: string;
}

export interface View {
  rfb: RFB;
  channel: SideChannel;
  closed: Promise<Closing>;
  /** Ends the view at once. The input that it has sent still goes in. */
  close: (reason?: string) => void;
}

const normalClosure = 1000;

/** Shows a screen in `surface`, view-only at first, until the server, `close` or `signal` ends it. */
export function openView(
  surface: HTMLElement,
  screenId: string,
  ticket: string,
  signal: AbortSignal,
  listener: Listener,
): View {
  signal.throwIfAborted();
  // Our own socket, because noVNC knows no text messages, and does not pass on why a socket was closed.
  const url = `${location.origin.replace('http', 'ws')}/v1/screens/${screenId}/viewer`;
  const socket = new WebSocket(url, ['kubi.v1', ticket]);
  const channel = new SideChannel((message) => socket.send(message), listener);
  const life = new AbortController();
  const onMessage = (event: MessageEvent) => {
    if (typeof event.data === 'string') event.stopImmediatePropagation();
    channel.receive(event.data);
  };
  socket.addEventListener('open', () => channel.open(), life);
  socket.addEventListener('message', onMessage, life);

  const rfb = new RFB(surface, socket);
  rfb.viewOnly = true;
  rfb.scaleViewport = true;
  rfb.focusOnClick = false;
  rfb.background = 'none';
  keepTapsApart(rfb, surface, life.signal);
  const frame = surface.lastElementChild;
  const canvas = frame?.querySelector('canvas');

  let resolve: (closing: Closing) => void;
  const closed = new Promise<Closing>((settle) => (resolve = settle));
  const end = (closing: Closing) => {
    if (life.signal.aborted) return;
    life.abort();
    channel.close();
    // On a dead line, the browser takes many seconds to report the close, and only then does noVNC clear up.
    socket.close(normalClosure);
    frame?.setAttribute('hidden', '');
    if (canvas?.width) keepAsStill(surface, canvas);
    resolve(closing);
  };
  const close = (reason = '') => end({ code: normalClosure, reason });
  socket.addEventListener('close', end, life);
  signal.addEventListener('abort', () => close(), life);
  return { rfb, channel, closed, close };
}

/** The last picture stays behind the next view, so that reconnecting does not flicker. */
function keepAsStill(surface: HTMLElement, canvas: HTMLCanvasElement) {
  surface.querySelector('.still')?.remove();
  canvas.removeAttribute('style');
  canvas.className = 'still';
  surface.prepend(canvas);
}
