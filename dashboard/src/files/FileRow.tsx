import { useState } from 'preact/hooks';
import type { FileEntry } from '../api/types';
import { dateAndTime, fileSize } from '../lib/format';
import { useTask } from '../lib/useTask';
import { Button } from '../ui/Button';
import { FormDialog } from '../ui/Dialog';
import { Icon } from '../ui/Icon';
import { toastError } from '../ui/Toasts';
import { download } from './download';
import type { GuestFiles } from './GuestFiles';
import { NameDialog } from './NameDialog';
import { joined } from './paths';
import { attempt } from './problems';

const kinds = {
  dir: { icon: 'folder', noun: 'folder', loss: 'Everything in it is deleted too.' },
  file: { icon: 'file', noun: 'file', loss: 'It does not go to the trash.' },
  symlink: { icon: 'link', noun: 'link', loss: 'What it leads to is not affected.' },
  other: { icon: 'file', noun: 'special file', loss: 'It does not go to the trash.' },
} as const;

interface Props {
  files: GuestFiles;
  folder: string;
  entry: FileEntry;
  onOpen: (path: string) => void;
  onChanged: () => void;
}

export function FileRow({ files, folder, entry, onOpen, onChanged }: Props) {
  const [dialog, setDialog] = useState<'rename' | 'delete' | null>(null);
  const close = () => setDialog(null);
  const downloading = useTask();
  const { name, type } = entry;
  const { icon, noun, loss } = kinds[type];
  const path = joined(folder, name);

  const save = () =>
    downloading.run(() => attempt(`download “${name}”`, download(files, path, name)).catch(toastError));
  const follow = async () => {
    const isFolder =
      type === 'symlink' ? (await attempt(`open “${name}”`, files.stat(path))).type === 'dir' : type === 'dir';
    if (isFolder) onOpen(path);
    else save();
  };
  const rename = async (to: string) => {
    if (to !== path) await attempt(`rename “${name}”`, files.move(path, to)).then(onChanged);
  };
  // A folder can lose some of its files before the deletion fails.
  const remove = () =>
    attempt(`delete “${name}”`, files.delete(path, { recursive: type === 'dir' })).finally(onChanged);

  return (
    <li>
      <button class="file-name" disabled={type === 'other'} onClick={() => void follow().catch(toastError)}>
        <Icon name={icon} />
        <span class="truncate">{name}</span>
      </button>
      <small class="file-size">{type === 'file' && fileSize(entry.size_bytes)}</small>
      <small class="file-time roomy">{dateAndTime(entry.modified_at)}</small>
      <Button
        look="quiet"
        icon="download"
        label={`Download ${name}`}
        busy={downloading.busy}
        blocked={type === 'other'}
        onClick={save}
      />
      <Button look="quiet" icon="edit" label={`Rename ${name}`} onClick={() => setDialog('rename')} />
      <Button look="quiet" icon="trash" label={`Delete ${name}`} onClick={() => setDialog('delete')} />
      {dialog === 'rename' && (
        <NameDialog
          title={`Rename “${name}”`}
          action="Rename"
          folder={folder}
          name={name}
          onSubmit={rename}
          onClose={close}
        />
      )}
      {dialog === 'delete' && (
        <FormDialog title={`Delete the ${noun} “${name}”?`} action="Delete" danger onSubmit={remove} onClose={close}>
          <p>{loss} You cannot undo this.</p>
        </FormDialog>
      )}
    </li>
  );
}
