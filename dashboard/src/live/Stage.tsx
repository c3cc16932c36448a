import type { ComponentChildren, RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Button } from '../ui/Button';
import { useFullScreen } from './useFullScreen';
import { maxZoom, useZoom } from './useZoom';

interface Props {
  /** Where noVNC puts its canvas. */
  surface: RefObject<HTMLDivElement>;
  controlling?: boolean;
  header: ComponentChildren;
  /** Covers the picture. */
  notice: ComponentChildren;
  tools?: ComponentChildren;
  /** Called after zoom or full screen has been used, to give the keyboard back. */
  onAdjusted?: () => void;
  children?: ComponentChildren;
}

/** The guest can change its resolution at any time, and only the canvas tells. */
function useAspectRatio(surface: RefObject<HTMLElement>): number {
  const [ratio, setRatio] = useState(16 / 9);
  useEffect(() => {
    const observer = new MutationObserver((records) => {
      const canvas = records.at(-1)?.target;
      if (canvas instanceof HTMLCanvasElement && canvas.height > 0) setRatio(canvas.width / canvas.height);
    });
    if (surface.current) observer.observe(surface.current, { subtree: true, attributeFilter: ['width', 'height'] });
    return () => observer.disconnect();
  }, []);
  return ratio;
}

/** The frame around a live view, with zoom and full screen. */
export function Stage({ surface, controlling, header, notice, tools, onAdjusted, children }: Props) {
  const [zoom, zoomBy] = useZoom(surface);
  const [full, toggleFull] = useFullScreen();
  const ratio = useAspectRatio(surface);
  return (
    <section
      class={`card stage ${full ? 'full' : ''} ${controlling ? 'controlling' : ''} ${zoom > 1.2 ? 'zoomed' : ''}`}
      style={{ '--ratio': ratio }}
      aria-label="Live view"
    >
      <header>{header}</header>
      <div class="picture">
        <div class="scroller">
          <div class="surface" ref={surface} />
        </div>
        {notice && <div class="cover">{notice}</div>}
      </div>
      {children}
      <footer>
        <div class="tools">{tools}</div>
        {/* A press must not take the focus, or a phone's keyboard would close. */}
        <div class="view-tools" onMouseDown={(event) => event.preventDefault()} onClick={onAdjusted}>
          <Button look="quiet" icon="minus" label="Zoom out" disabled={zoom <= 1} onClick={() => zoomBy(1 / 2)} />
          <Button look="quiet" icon="plus" label="Zoom in" disabled={zoom >= maxZoom} onClick={() => zoomBy(2)} />
          <Button
            look="quiet"
            icon={full ? 'shrink' : 'expand'}
            label={full ? 'Leave full screen' : 'Full screen'}
            onClick={toggleFull}
          />
        </div>
      </footer>
    </section>
  );
}
