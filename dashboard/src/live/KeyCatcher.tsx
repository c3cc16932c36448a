import type { RefObject } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { toastError } from '../ui/Toasts';
import type { GuestClipboard } from './GuestClipboard';
import type { Modifier } from './keysyms';
import { keyOf, modifiersOf, type RemoteKeyboard } from './RemoteKeyboard';

export const touchFirst = matchMedia('(pointer: coarse)').matches;

// Android names no keys, and shows a Backspace only by deleting something.
const padding = ' '.repeat(32);

interface Props {
  field: RefObject<HTMLTextAreaElement>;
  keyboard: RemoteKeyboard;
  clipboard: GuestClipboard;
  onLeave: () => void;
}

/** An invisible text field. While it has the focus, what is typed or pasted goes to the guest. */
export function KeyCatcher({ field, keyboard, clipboard, onLeave }: Props) {
  const sent = useRef(padding);
  const pasteChord = useRef<Modifier[]>(['Control']);

  const reset = () => {
    sent.current = padding;
    if (!field.current) return;
    field.current.value = padding;
    field.current.setSelectionRange(padding.length, padding.length);
  };

  const sendEdits = (composing: boolean) => {
    // A touch keyboard composes every word, which should show as it grows. An input method's draft should not.
    if (!field.current || (composing && !touchFirst)) return;
    const [before, after] = [Array.from(sent.current), Array.from(field.current.value)];
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    for (let count = before.length - same; count > 0; count--) keyboard.tap('Backspace');
    for (const character of after.slice(same)) keyboard.tap(character);
    sent.current = field.current.value;
    if (!composing) reset();
  };

  useEffect(() => {
    const listening = new AbortController();
    const letGo = () => keyboard.releaseAll();
    addEventListener('blur', letGo, listening);
    document.addEventListener('visibilitychange', letGo, listening);
    field.current?.addEventListener('compositionend', () => sendEdits(false), listening);
    if (!touchFirst) field.current?.focus({ preventScroll: true });
    return () => {
      listening.abort();
      letGo();
    };
  }, [keyboard]);

  const onKeyDown = (event: KeyboardEvent) => {
    // Safari marks the key that ends a composition only by this code.
    // eslint-disable-next-line @typescript-eslint/no-deprecated
    if (event.isComposing || event.keyCode === 229) return;
    const { Control, Shift, Alt } = modifiersOf(event);
    const shortcut = Control && !Alt ? keyOf(event).toLowerCase() : '';
    if (shortcut === 'v') {
      // The browser answers with a paste event, which has the text.
      pasteChord.current = Shift ? ['Control', 'Shift'] : ['Control'];
    } else if (Shift && event.key === 'Escape') {
      event.preventDefault();
      onLeave();
    } else if (keyboard.keyDown(event)) {
      event.preventDefault();
      // In turn, or a paste that is still under way would take this copy for an earlier one.
      if ((shortcut === 'c' || shortcut === 'x') && !event.repeat)
        void keyboard.inTurn(() => void clipboard.mirrorCopy());
    }
  };

  const onPaste = (event: ClipboardEvent) => {
    event.preventDefault();
    const text = event.clipboardData?.getData('text/plain') ?? '';
    const chord = pasteChord.current;
    keyboard.releaseAll();
    keyboard
      .inTurn(async (keys) => {
        if (await clipboard.isNewerThan(text)) keys.tap('v', chord);
        else await clipboard.insert(text, 'paste');
      })
      .catch(toastError);
  };

  return (
    <textarea
      ref={field}
      class="key-catcher"
      aria-label="Keyboard of the screen. Shift+Escape leaves it."
      autocomplete="off"
      autocapitalize="off"
      autocorrect="off"
      spellcheck={false}
      onKeyDown={onKeyDown}
      onKeyUp={(event) => keyboard.keyUp(event)}
      onInput={(event) => sendEdits(event.isComposing)}
      onPaste={onPaste}
      onBlur={() => keyboard.releaseAll()}
      onFocus={() => {
        reset();
        clipboard.focusCame();
      }}
    />
  );
}
