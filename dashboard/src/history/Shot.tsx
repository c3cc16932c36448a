import { useState } from 'preact/hooks';
import type { Size } from '../api/types';
import { Icon } from '../ui/Icon';
import type { Picture } from './steps';

/** A saved screenshot, with the call's clicks and drags drawn on it. */
export function Shot({ screenId, picture }: { screenId: string; picture: Picture }) {
  const { screenshotId, marks } = picture;
  const [loaded, setLoaded] = useState<{ id: string; size: Size | null }>();
  const size = loaded?.id === screenshotId ? loaded.size : undefined;
  if (size === null) {
    return (
      <span class="shot missing" title="This screenshot is no longer saved">
        <Icon name="image" />
      </span>
    );
  }
  const space = picture.space ?? size;
  return (
    <span class="shot">
      <img
        src={`/v1/screens/${screenId}/screenshots/${encodeURIComponent(screenshotId)}`}
        alt="Screenshot"
        loading="lazy"
        decoding="async"
        onLoad={({ currentTarget: image }) =>
          setLoaded({ id: screenshotId, size: { width: image.naturalWidth, height: image.naturalHeight } })
        }
        onError={() => setLoaded({ id: screenshotId, size: null })}
      />
      {size && space && (
        <svg viewBox={`0 0 ${size.width} ${size.height}`} aria-hidden="true">
          {marks.map((points, index) => {
            const scaled = points.map(
              ([x, y]) => `${(x * size.width) / space.width} ${(y * size.height) / space.height}`,
            );
            // A line of no length with round ends is a dot, whose size does not scale with the picture.
            const dot = `M${scaled.at(-1) ?? ''}h0`;
            return (
              <g key={index} class="mark">
                <path class="trail" d={`M${scaled.join('L')}`} />
                <path class="halo" d={dot} />
                <path class="rim" d={dot} />
                <path class="dot" d={dot} />
              </g>
            );
          })}
        </svg>
      )}
    </span>
  );
}
