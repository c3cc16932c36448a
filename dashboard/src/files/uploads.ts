import { plural } from '../lib/format';
import { Store } from '../lib/store';
import { toast, toastError } from '../ui/Toasts';
import { maxPageSize, type GuestFiles } from './GuestFiles';
import { joined, nameKey } from './paths';
import { attempt } from './problems';

export interface Upload {
  screenId: string;
  title: string;
  totalBytes: number;
  sentBytes: Store<number>;
  cancel: () => void;
}

/** The uploads that are under way. They go on when the person leaves the screen's page. */
export const uploads = new Store<Upload[]>([]);

const warnBeforeLeaving = (event: Event) => event.preventDefault();
uploads.subscribe(() => {
  if (uploads.value.length > 0) addEventListener('beforeunload', warnBeforeLeaving);
  else removeEventListener('beforeunload', warnBeforeLeaving);
});

/** A file of a chosen folder has a path that starts with that folder's name. */
const relativePath = (file: File) => file.webkitRelativePath || file.name;

/** The name that a file adds to the folder that it is uploaded to. */
export const topName = (file: File): string => relativePath(file).replace(/\/.*/s, '');

/** Those of the files' top names that the folder has already. */
export async function takenNames(files: GuestFiles, folder: string, chosen: File[]): Promise<string[]> {
  const present = new Set<string>();
  let after: string | null = null;
  do {
    const { data, next } = await files.list(folder, maxPageSize, after);
    for (const { name } of data) present.add(nameKey(folder, name));
    after = next;
  } while (after);
  return [...new Set(chosen.map(topName))].filter((name) => present.has(nameKey(folder, name)));
}

/** Sends the files one after another, and stops at the first that fails. A toast tells the outcome. */
export async function upload(files: GuestFiles, folder: string, chosen: File[]): Promise<void> {
  const stop = new AbortController();
  const names = new Set(chosen.map(topName));
  const entry: Upload = {
    screenId: files.screenId,
    title: names.size === 1 ? `“${[...names].join()}”` : plural(chosen.length, 'file'),
    totalBytes: chosen.reduce((sum, { size }) => sum + size, 0),
    sentBytes: new Store(0),
    cancel: () => stop.abort(),
  };
  uploads.set([...uploads.value, entry]);
  let doneCount = 0;
  let doneBytes = 0;
  try {
    for (const file of chosen) {
      const path = relativePath(file);
      const onProgress = (sent: number) => entry.sentBytes.set(doneBytes + sent);
      await attempt(`upload “${path}”`, files.write(joined(folder, path), file, onProgress, stop.signal));
      doneCount++;
      doneBytes += file.size;
    }
    toast({ text: `Uploaded ${entry.title}` });
  } catch (error) {
    if (!stop.signal.aborted) toastError(error);
    if (doneCount > 0) toast({ text: `Only ${doneCount} of ${chosen.length} files were uploaded`, tone: 'warn' });
  } finally {
    uploads.set(uploads.value.filter((other) => other !== entry));
  }
}
