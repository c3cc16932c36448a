import RFB from '@novnc/novnc';

export const closeCodes = { serverStopped: 1001, timeUp: 4001, revoked: 4002, screenStopped: 4003, gaveWay: 4004 };

export const ticketOf = (url: string): string =>
  new URLSearchParams(new URL(url, location.href).hash.slice(1)).get('t') ?? '';

export interface View {
  rfb: RFB;
  closed: Promise<CloseEvent>;
}

/** Shows a screen in `surface`, view-only at first, until the server or `signal` ends it. */
export function openView(surface: HTMLElement, screenId: string, ticket: string, signal: AbortSignal): View {
  signal.throwIfAborted();
  // Our own socket, because noVNC does not pass on why one was closed.
  const url = `${location.origin.replace('http', 'ws')}/v1/screens/${screenId}/viewer`;
  const socket = new WebSocket(url, ['kubi.v1', ticket]);
  const close = () => socket.close(1000);
  signal.addEventListener('abort', close);

  const rfb = new RFB(surface, socket);
  rfb.viewOnly = true;
  rfb.scaleViewport = true;
  rfb.focusOnClick = false;
  rfb.background = 'none';
  const canvas = surface.lastElementChild?.querySelector('canvas');

  const closed = new Promise<CloseEvent>((resolve) => {
    socket.addEventListener('close', (event) => {
      signal.removeEventListener('abort', close);
      if (canvas?.width) keepAsStill(surface, canvas);
      resolve(event);
    });
  });
  return { rfb, closed };
}

/** The last picture stays behind the next view, so that reconnecting does not flicker. */
function keepAsStill(surface: HTMLElement, canvas: HTMLCanvasElement) {
  surface.querySelector('.still')?.remove();
  canvas.removeAttribute('style');
  canvas.className = 'still';
  surface.prepend(canvas);
}
