import type { RefObject } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { isTyping } from '../lib/focus';
import { keyOf, modifiersOf, type RemoteKeyboard } from './RemoteKeyboard';
import type { SharedClipboard } from './SharedClipboard';

export const touchFirst = matchMedia('(pointer: coarse)').matches;

// Android names no keys, and shows a Backspace only by deleting something.
const padding = ' '.repeat(32);

interface Props {
  field: RefObject<HTMLTextAreaElement>;
  keyboard: RemoteKeyboard;
  clipboard: SharedClipboard;
  onLeave: () => void;
}

/** An invisible text field. While it has the focus, what is typed or pasted goes to the guest. */
export function KeyCatcher({ field, keyboard, clipboard, onLeave }: Props) {
  const sent = useRef(padding);
  const plainPaste = useRef(false);
  const inWord = useRef(false);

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

  /** A tap or an extra key may move the guest's cursor, and the word's correction would land there. */
  const finishWord = () => {
    if (!inWord.current) return;
    // Only a loss of the focus makes every input method commit its word and forget it.
    field.current?.blur();
    field.current?.focus({ preventScroll: true });
  };

  useEffect(() => {
    const listening = new AbortController();
    const letGo = () => keyboard.releaseAll();
    addEventListener('blur', letGo, listening);
    document.addEventListener('visibilitychange', letGo, listening);
    const onComposition = ({ type }: Event) => {
      inWord.current = type === 'compositionstart';
      if (!inWord.current) sendEdits(false);
    };
    field.current?.addEventListener('compositionstart', onComposition, listening);
    field.current?.addEventListener('compositionend', onComposition, listening);
    document.addEventListener('pointerdown', finishWord, { capture: true, signal: listening.signal });
    // A view that reconnects must not take the keys that are meant for a terminal.
    if (!touchFirst && !isTyping()) field.current?.focus({ preventScroll: true });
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
      plainPaste.current = Shift;
    } else if (Shift && event.key === 'Escape') {
      event.preventDefault();
      onLeave();
    } else if (keyboard.keyDown(event)) {
      event.preventDefault();
    }
  };

  const onPaste = (event: ClipboardEvent) => {
    event.preventDefault();
    keyboard.releaseAll();
    clipboard.paste(event.clipboardData?.getData('text/plain') ?? '', plainPaste.current);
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
