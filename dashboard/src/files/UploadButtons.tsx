import { useState } from 'preact/hooks';
import { Button } from '../ui/Button';
import { FormDialog } from '../ui/Dialog';
import { Choice } from '../ui/Field';
import { toastError } from '../ui/Toasts';
import type { GuestFiles } from './GuestFiles';
import { attempt } from './problems';
import { takenNames, topName, upload } from './uploads';

/** An upload that would replace something. */
interface Clash {
  folder: string;
  chosen: File[];
  taken: string[];
}

const maxListedNames = 5;

function ConfirmReplace({ files, clash, onClose }: { files: GuestFiles; clash: Clash; onClose: () => void }) {
  const { folder, chosen, taken } = clash;
  const others = chosen.filter((file) => !taken.includes(topName(file)));
  const isFolder = chosen.some((file) => file.webkitRelativePath);
  const listed = taken.slice(0, maxListedNames).map((name) => `“${name}”`);
  if (taken.length > maxListedNames) listed.push(`${taken.length - maxListedNames} more`);
  const names = new Intl.ListFormat('en-GB').format(listed);
  return (
    <FormDialog
      title={isFolder ? `Add to ${names}?` : `Replace ${taken.length === 1 ? names : `${taken.length} files`}?`}
      action={isFolder || others.length > 0 ? 'Upload' : 'Replace'}
      danger
      onSubmit={(form) => Promise.resolve(void upload(files, folder, form.has('skip') ? others : chosen))}
      onClose={onClose}
    >
      <p>
        This folder already has {names}. {isFolder && 'Files in it that have the same names are replaced. '}
        You cannot get back what is replaced.
      </p>
      {others.length > 0 && <Choice type="checkbox" name="skip" label="Replace nothing, and upload only the others" />}
    </FormDialog>
  );
}

/** Without a `folder`, the buttons are off. */
export function UploadButtons({ files, folder }: { files: GuestFiles; folder?: string }) {
  const [clash, setClash] = useState<Clash | null>(null);

  const begin = async (target: string, chosen: File[]) => {
    if (chosen.length === 0) throw new Error('That folder has no files to upload.');
    const taken = await attempt('upload', takenNames(files, target, chosen));
    if (taken.length > 0) setClash({ folder: target, chosen, taken });
    else await upload(files, target, chosen);
  };
  const choose = (options: { multiple: true } | { webkitdirectory: true }) => {
    if (!folder) return;
    const input = Object.assign(document.createElement('input'), { type: 'file', ...options });
    input.addEventListener('change', () => void begin(folder, [...(input.files ?? [])]).catch(toastError));
    input.click();
  };

  const button = { look: 'quiet', blocked: !folder } as const;
  return (
    <>
      <Button {...button} icon="upload" onClick={() => choose({ multiple: true })}>
        Upload files
      </Button>
      <Button {...button} icon="upload" onClick={() => choose({ webkitdirectory: true })}>
        Upload folder
      </Button>
      {clash && <ConfirmReplace files={files} clash={clash} onClose={() => setClash(null)} />}
    </>
  );
}
