import { useStore } from '../lib/store';
import { Button } from '../ui/Button';
import type { RemoteKeyboard } from './RemoteKeyboard';

const arrows = [
  ['ArrowLeft', 'arrowLeft', 'Left'],
  ['ArrowUp', 'arrowUp', 'Up'],
  ['ArrowDown', 'arrowDown', 'Down'],
  ['ArrowRight', 'arrowRight', 'Right'],
] as const;

/** The keys that a phone's keyboard lacks. */
export function TouchKeys({ keyboard }: { keyboard: RemoteKeyboard }) {
  const latched = useStore(keyboard.latched);
  return (
    // A press must not take the focus, or the phone's keyboard would close.
    <div class="touch-keys" role="group" aria-label="Special keys" onMouseDown={(event) => event.preventDefault()}>
      <Button onClick={() => keyboard.tap('Escape')}>Esc</Button>
      <Button onClick={() => keyboard.tap('Tab')}>Tab</Button>
      <Button aria-pressed={latched.includes('Control')} onClick={() => keyboard.toggleLatch('Control')}>
        Ctrl
      </Button>
      <Button aria-pressed={latched.includes('Alt')} onClick={() => keyboard.toggleLatch('Alt')}>
        Alt
      </Button>
      {arrows.map(([key, icon, label]) => (
        <Button key={key} icon={icon} label={label} onClick={() => keyboard.tap(key)} />
      ))}
    </div>
  );
}
