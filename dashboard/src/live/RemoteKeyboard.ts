import { Store } from '../lib/store';
import { isCharacter, keysymOf, modifiers, type Modifier } from './keysyms';

const apple = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** Command stands for Ctrl. AltGr and Option only choose a character, which is then sent as itself. */
export function modifiersOf(event: KeyboardEvent): Record<Modifier, boolean> {
  const altGr = event.key === 'AltGraph' || event.getModifierState('AltGraph');
  const optionAsAlt = !isCharacter(event.key) && keysymOf(event.key) !== undefined;
  return {
    Shift: event.shiftKey,
    Control: (event.ctrlKey && !altGr) || (apple && event.metaKey),
    Alt: event.altKey && (apple ? optionAsAlt : !altGr),
    Meta: event.metaKey && !apple,
  };
}

/** Shortcuts go by the Latin letter, also on a Cyrillic or Greek layout. */
export function keyOf(event: KeyboardEvent): string {
  const foreign = isCharacter(event.key) && event.key > '\u00ff' && /^Key[A-Z]$/.test(event.code);
  return foreign && modifiersOf(event).Control ? event.code.slice(3).toLowerCase() : event.key;
}

/**
 * The guest's keyboard, as this page has pressed it. noVNC's own handling is not used: it listens on a
 * canvas, which gets no dead keys, input methods, pastes or touch keyboards.
 */
export class RemoteKeyboard {
  /** Modifiers from the on-screen keys, which apply to the next key. */
  readonly latched = new Store<Modifier[]>([]);
  private readonly held = new Map<string, number>();

  constructor(private readonly send: (keysym: number, down: boolean) => void) {}

  /** Returns whether the event was for the guest. */
  keyDown(event: KeyboardEvent): boolean {
    this.followModifiers(event);
    const key = keyOf(event);
    const keysym = keysymOf(key);
    if (keysym === undefined) return event.key in modifiers;
    // No key-up comes for a key that is pressed with Command.
    if (!event.code || event.metaKey || this.latched.value.length > 0) this.tap(key);
    else this.press(event.code, this.held.get(event.code) ?? keysym);
    return true;
  }

  keyUp(event: KeyboardEvent): void {
    this.release(event.code);
    this.followModifiers(event);
  }

  tap(key: string): void {
    const keysym = keysymOf(key);
    if (keysym === undefined) return;
    const added = this.latched.value.filter((name) => !this.held.has(name));
    for (const name of added) this.press(name, modifiers[name]);
    this.press('tap', keysym);
    for (const name of ['tap', ...added]) this.release(name);
    if (this.latched.value.length > 0) this.latched.set([]);
  }

  toggleLatch(name: Modifier): void {
    const others = this.latched.value.filter((other) => other !== name);
    this.latched.set(this.latched.value.includes(name) ? others : [...others, name]);
  }

  releaseAll(): void {
    for (const id of [...this.held.keys()].reverse()) this.release(id);
  }

  /** Every event says which modifiers are down, so one that was missed is put right by the next. */
  private followModifiers(event: KeyboardEvent) {
    for (const [name, down] of Object.entries(modifiersOf(event))) {
      if (!down) this.release(name);
      else if (!this.held.has(name)) this.press(name, modifiers[name as Modifier]);
    }
  }

  private press(id: string, keysym: number) {
    this.held.set(id, keysym);
    this.send(keysym, true);
  }

  private release(id: string) {
    const keysym = this.held.get(id);
    if (keysym === undefined) return;
    this.held.delete(id);
    this.send(keysym, false);
  }
}
