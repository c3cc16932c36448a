import type { ComponentChildren } from 'preact';
import { Button } from '../ui/Button';
import type { Frame } from './tools';

/** A tool's own controls, and then those of the dock. */
export function DockHeader({ frame, children }: { frame: Frame; children: ComponentChildren }) {
  return (
    <header>
      {children}
      <div class="dock-buttons">
        <Button
          look="quiet"
          icon={frame.large ? 'shrink' : 'expand'}
          label={frame.large ? 'Shrink panel' : 'Enlarge panel'}
          onClick={frame.toggleLarge}
        />
        <Button look="quiet" icon="minus" label="Hide panel" onClick={frame.hide} />
      </div>
    </header>
  );
}
