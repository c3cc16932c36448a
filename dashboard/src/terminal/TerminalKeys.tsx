import { Button } from '../ui/Button';
import type { Emulator } from './emulator';

const keys = { Esc: '\x1b', Tab: '\t', '^C': '\x03', '^D': '\x04' };
const arrows = [
  ['D', 'arrowLeft', 'Left'],
  ['A', 'arrowUp', 'Up'],
  ['B', 'arrowDown', 'Down'],
  ['C', 'arrowRight', 'Right'],
] as const;

/** The keys that a phone's keyboard lacks. */
export function TerminalKeys({ emulator }: { emulator: Emulator }) {
  return (
    // A press must not take the focus, or the phone's keyboard would close.
    <div class="touch-keys" role="group" aria-label="Terminal keys" onMouseDown={(event) => event.preventDefault()}>
      {Object.entries(keys).map(([name, text]) => (
        <Button key={name} onClick={() => emulator.type(text)}>
          {name}
        </Button>
      ))}
      {arrows.map(([letter, icon, label]) => (
        <Button key={letter} icon={icon} label={label} onClick={() => emulator.pressArrow(letter)} />
      ))}
    </div>
  );
}
