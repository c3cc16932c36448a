import type { GuestFiles } from './GuestFiles';

/** The page reads a file up to this size itself, so that it can explain a failure. The browser streams the others. */
const maxHeldBytes = 16 * 2 ** 20;
/** The browser needs a moment to begin a download, and does not say when it has. */
const blobLifeMs = 60_000;

function save(href: string, name: string) {
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

/** Saves a file, or a folder as a tar archive. A link is followed. */
export async function download(files: GuestFiles, path: string, name: string): Promise<void> {
  const { type, size_bytes: size } = await files.stat(path);
  if (type === 'dir') {
    // This fails with the reason if the folder cannot be read, which the browser's own download would not give.
    await files.list(path, 1);
    save(files.url('archive', path), `${name}.tar`);
  } else if (size > maxHeldBytes) {
    save(files.url('files', path), name);
  } else {
    const url = URL.createObjectURL(await files.read(path));
    save(url, name);
    setTimeout(() => URL.revokeObjectURL(url), blobLifeMs);
  }
}
