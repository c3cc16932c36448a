import { useEffect, useState } from 'preact/hooks';

let offset = 0;

/** The server's time: a wrong local clock must not spoil a countdown. */
export const serverNow = (): number => Date.now() + offset;

export function learnServerTime(dateHeader: string | null): void {
  // The header is cut to whole seconds, so small differences are noise.
  const measured = Date.parse(dateHeader ?? '') + 500 - Date.now();
  if (Math.abs(measured - offset) > 2000) offset = measured;
}

export function useSecondsUntil(time: string): number {
  const left = () => Math.max(0, Math.ceil((Date.parse(time) - serverNow()) / 1000));
  const [, setShown] = useState(left);
  useEffect(() => {
    const timer = setInterval(() => setShown(left()), 250);
    return () => clearInterval(timer);
  }, [time]);
  return left();
}
