import { useEffect, useRef, useState } from 'preact/hooks';
import { writeClipboard } from '../lib/clipboard';
import { textOf } from '../lib/form';
import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { Dialog, FormDialog } from '../ui/Dialog';
import { Choice, Field } from '../ui/Field';
import { toast, toastError } from '../ui/Toasts';
import { insert, readGuest, warn } from './clipboard';
import { flushInput } from './release';

interface Props {
  screenId: string;
  /** Without control the buttons go, but an open dialog stays, so that its text is not lost. */
  controlling: boolean;
  onTyping: () => void;
  onDone: () => void;
}

export function ClipboardTools({ screenId, controlling, onTyping, onDone }: Props) {
  const [pasting, setPasting] = useState(false);
  const [uncopied, setUncopied] = useState<string | null>(null);

  // The focus can move only once the dialog has gone.
  const open = pasting || uncopied !== null;
  const wasOpen = useRef(false);
  useEffect(() => {
    if (wasOpen.current && !open) onDone();
    wasOpen.current = open;
  }, [open]);

  const copy = async () => {
    await flushInput(screenId);
    const { text, truncated } = await readGuest(screenId);
    if (!text) throw new Error('The screen’s clipboard has no text. Copy something there first.');
    if (truncated) warn('copyCut');
    if (!(await writeClipboard(text))) return setUncopied(text);
    if (!truncated) toast({ text: 'Copied from the screen' });
    onDone();
  };

  return (
    <>
      {controlling && (
        <>
          <Button look="quiet" icon="paste" onClick={() => setPasting(true)}>
            <span class="wide-label">Paste</span>
          </Button>
          <Button look="quiet" icon="copy" onClick={() => void copy().catch(toastError)}>
            <span class="wide-label">Copy</span>
          </Button>
        </>
      )}
      {pasting && (
        <FormDialog
          title="Paste into the screen"
          action="Paste"
          onSubmit={(form) => insert(screenId, textOf(form, 'text'), form.has('keys') ? 'keys' : 'paste')}
          onClose={() => setPasting(false)}
        >
          <Field label="Text" hint="It is not stored, and leaves the screen’s clipboard when your control ends.">
            <textarea
              name="text"
              rows={4}
              autocomplete="off"
              autocapitalize="off"
              autocorrect="off"
              spellcheck={false}
              required
              autofocus
              onInput={onTyping}
            />
          </Field>
          <Choice
            type="checkbox"
            name="keys"
            label="Type it key by key"
            hint="For login screens, and fields that refuse a paste."
          />
        </FormDialog>
      )}
      {uncopied !== null && (
        <Dialog title="The screen’s clipboard" onClose={() => setUncopied(null)}>
          <Code text={uncopied} label="the text" />
        </Dialog>
      )}
    </>
  );
}
