import { useEffect, useRef, useState } from 'preact/hooks';
import { writeClipboard } from '../lib/clipboard';
import { textOf } from '../lib/form';
import type { GuestClipboard } from '../live/GuestClipboard';
import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { Dialog, FormDialog } from '../ui/Dialog';
import { Choice, Field } from '../ui/Field';
import { toast, toastError } from '../ui/Toasts';

interface Props {
  clipboard: GuestClipboard;
  onDone: () => void;
}

export function ClipboardTools({ clipboard, onDone }: Props) {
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
    const { text, truncated } = await clipboard.read();
    if (!text) throw new Error('The screen’s clipboard has no text. Copy something there first.');
    if (!(await writeClipboard(text))) return setUncopied(text);
    toast({ text: truncated ? 'Copied the first 100,000 characters' : 'Copied from the screen' });
    onDone();
  };

  return (
    <>
      <Button look="quiet" icon="paste" onClick={() => setPasting(true)}>
        <span class="wide-label">Paste</span>
      </Button>
      <Button look="quiet" icon="copy" onClick={() => void copy().catch(toastError)}>
        <span class="wide-label">Copy</span>
      </Button>
      {pasting && (
        <FormDialog
          title="Paste into the screen"
          action="Paste"
          onSubmit={(form) => clipboard.insert(textOf(form, 'text'), form.has('keys') ? 'keys' : 'paste')}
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
