import type RFB from '@novnc/novnc';

export interface Tap {
  x: number;
  y: number;
  atMs: number;
}

const doubleTapMs = 350;
const doubleTapReach = 24;

export const isDoubleTap = (first: Tap, second: Tap): boolean =>
  second.atMs - first.atMs <= doubleTapMs && Math.hypot(second.x - first.x, second.y - first.y) <= doubleTapReach;

/**
 * noVNC moves a tap to the place of the one before if that was within a second and 50 pixels, to help with double
 * clicks. On a phone, that spans several fields of a form. It has no setting for this, so it is made to forget.
 */
export function keepTapsApart(rfb: RFB, surface: HTMLElement, signal: AbortSignal): void {
  let last: Tap | undefined;
  const onGesture = (event: Event) => {
    const { clientX, clientY } = (event as CustomEvent<{ clientX: number; clientY: number }>).detail;
    const tap = { x: clientX, y: clientY, atMs: Date.now() };
    if (!last || !isDoubleTap(last, tap)) rfb._gestureLastTapTime = null;
    last = tap;
  };
  surface.addEventListener('gesturestart', onGesture, { capture: true, signal });
}
