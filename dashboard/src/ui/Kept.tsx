import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';

/** Renders its children from the first time that they are shown. After that it only hides them, so they keep their state. */
export function Kept({ shown, children }: { shown: boolean; children: ComponentChildren }) {
  const wasShown = useRef(false);
  wasShown.current ||= shown;
  return (
    <div class="kept" hidden={!shown}>
      {wasShown.current && children}
    </div>
  );
}
