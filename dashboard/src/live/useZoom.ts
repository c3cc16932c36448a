import type { RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

export const maxZoom = 8;

interface Spot {
  x: number;
  y: number;
}

function pinchOf({ touches }: TouchEvent) {
  const [a, b] = [touches[0], touches[1]];
  if (!a || !b) return null;
  const spread = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  return { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2, spread };
}

/** Lets two fingers zoom and pan `surface` within its scrolling parent. Level 1 fits the whole desktop. */
export function useZoom(surface: RefObject<HTMLElement>): [level: number, zoomBy: (factor: number) => void] {
  const level = useRef(1);
  const [shown, setShown] = useState(1);

  /** What was under `from` ends up under `to`. */
  const zoom = (factor: number, from: Spot, to: Spot) => {
    const element = surface.current;
    if (!element) return;
    const before = element.getBoundingClientRect();
    level.current = Math.min(maxZoom, Math.max(1, level.current * factor));
    element.style.setProperty('--zoom', String(level.current));
    const after = element.getBoundingClientRect();
    const growth = after.width / before.width;
    element.parentElement?.scrollBy(
      after.left + (from.x - before.left) * growth - to.x,
      after.top + (from.y - before.top) * growth - to.y,
    );
    setShown(level.current);
  };

  useEffect(() => {
    const scroller = surface.current?.parentElement;
    const listening = new AbortController();
    const options = { capture: true, passive: false, signal: listening.signal };
    let last: ReturnType<typeof pinchOf> = null;
    const onMove = (event: TouchEvent) => {
      const pinch = pinchOf(event);
      if (pinch && event.cancelable) event.preventDefault();
      if (pinch && last?.spread) zoom(pinch.spread / last.spread, last, pinch);
      last = pinch;
    };
    scroller?.addEventListener('touchstart', (event) => (last = pinchOf(event)), options);
    scroller?.addEventListener('touchmove', onMove, options);

    // noVNC would turn the same fingers into wheel turns. That is wanted only for a drag with nothing to pan.
    let ours = false;
    const keepFromGuest = (event: Event) => {
      const kind = (event as CustomEvent<{ type?: string } | undefined>).detail?.type;
      if (event.type === 'gesturestart') ours = kind === 'pinch' || (kind === 'twodrag' && level.current > 1.2);
      if (ours) event.stopPropagation();
    };
    for (const name of ['gesturestart', 'gesturemove', 'gestureend'])
      scroller?.addEventListener(name, keepFromGuest, options);
    return () => listening.abort();
  }, []);

  const zoomBy = (factor: number) => {
    const box = surface.current?.parentElement?.getBoundingClientRect();
    if (!box) return;
    const centre = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
    zoom(factor, centre, centre);
  };
  return [shown, zoomBy];
}
