// Writes the entries of an untrusted archive, so that none of them lands outside the target. For small files, Node's
// blocking calls are several times faster than its others.
import * as fs from 'node:fs';
import { mkdir, mkdtemp, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { badArchive } from './errors.js';

const deepest = 256;
// Windows reads these as other paths, or as devices.
const specialOnWindows = /[\\:]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\.|$)/i;

export interface Entry {
  name: string;
  mode: number;
  mtime: Date;
}

function partsOf(name: string): string[] {
  const parts = name.split('/').filter((part) => part !== '' && part !== '.');
  if (name.startsWith('/') || parts.includes('..')) throw badArchive(`${JSON.stringify(name)} is outside the folder`);
  if (name.includes('\0') || (process.platform === 'win32' && parts.some((part) => specialOnWindows.test(part)))) {
    throw badArchive(`${JSON.stringify(name)} cannot be a name on this system`);
  }
  if (parts.length > deepest) throw badArchive(`it is more than ${deepest} folders deep`);
  return parts;
}

function once<T>(name: string, create: () => T): T {
  try {
    return create();
  } catch (error) {
    if (!['EEXIST', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    throw badArchive(`${JSON.stringify(name)} collides with another entry`);
  }
}

/** What to rename to merge two folders, and whether a link in the way must be removed first. */
function* moves(source: string, target: string): Generator<[string, string, boolean], void> {
  for (const added of fs.readdirSync(source, { withFileTypes: true })) {
    const [from, to] = [join(source, added.name), join(target, added.name)];
    const old = fs.lstatSync(to, { throwIfNoEntry: false });
    if (!old) yield [from, to, false];
    else if (added.isDirectory() && old.isDirectory()) yield* moves(from, to);
    else if (old.isSymbolicLink() || !(added.isDirectory() || old.isDirectory())) yield [from, to, added.isDirectory()];
    else throw Object.assign(new Error(`A file and a folder cannot replace each other: '${to}'`), { code: 'EEXIST' });
  }
}

/**
 * A private folder that takes the entries. No entry replaces another, and links are made after all files and folders.
 * So no path leads through a link, even where the file system takes two different names for the same one.
 */
export class Staging {
  /** The mode for a target that is new. */
  topMode = 0o700;
  private readonly made = new Set<string>();
  private readonly folders: (Entry & { path: string })[] = [];
  private readonly links: (Entry & { path: string; leadsTo: string })[] = [];
  private file?: Entry & { descriptor: number };
  private readonly folder: string;
  private readonly allowedMode: number;

  constructor(private readonly parent: string) {
    this.folder = join(parent, 'entries');
    // A new folder's mode shows the umask, which cannot be read without changing it for all threads.
    fs.mkdirSync(this.folder);
    this.allowedMode = fs.statSync(this.folder).mode & 0o777;
  }

  addFolder(entry: Entry): void {
    const parts = partsOf(entry.name);
    if (parts.length > 0) this.folders.push({ ...entry, path: this.makeFolders(entry.name, parts) });
  }

  addLink(entry: Entry, leadsTo: string): void {
    if (!leadsTo || leadsTo.includes('\0')) {
      throw badArchive(`the link ${JSON.stringify(entry.name)} has no valid target`);
    }
    this.links.push({ ...entry, path: this.place(entry.name), leadsTo });
  }

  beginFile(entry: Entry): void {
    const path = this.place(entry.name);
    this.file = { ...entry, descriptor: once(entry.name, () => fs.openSync(path, 'wx')) };
  }

  write(piece: Buffer): void {
    if (this.file) fs.writeFileSync(this.file.descriptor, piece);
  }

  endFile(): void {
    if (!this.file) return;
    const { descriptor, mode, mtime } = this.file;
    this.file = undefined;
    try {
      fs.fchmodSync(descriptor, mode & this.allowedMode);
      fs.futimesSync(descriptor, mtime, mtime);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  mergeInto(target: string, isNew: boolean): void {
    for (const { name, path, leadsTo, mtime } of this.links) {
      once(name, () => fs.symlinkSync(leadsTo, path));
      fs.lutimesSync(path, mtime, mtime);
    }
    for (const { path, mode, mtime } of this.folders) {
      this.setFolderMode(path, mode);
      fs.utimesSync(path, mtime, mtime);
    }
    if (isNew) this.setFolderMode(target, this.topMode);
    // The whole list comes first, so that a conflict leaves the target as it was.
    for (const [from, to, linkInTheWay] of [...moves(this.folder, target)]) {
      if (linkInTheWay) fs.unlinkSync(to);
      fs.renameSync(from, to);
    }
  }

  async remove(): Promise<void> {
    if (this.file) fs.closeSync(this.file.descriptor);
    await rm(this.parent, { recursive: true });
  }

  private setFolderMode(path: string, mode: number): void {
    // Without its owner's rights, a folder could not be moved now or added to later.
    fs.chmodSync(path, (mode & this.allowedMode) | 0o700);
  }

  private place(name: string): string {
    const parts = partsOf(name);
    const last = parts.pop();
    if (last === undefined) throw badArchive('it would replace the folder itself');
    return join(this.makeFolders(name, parts), last);
  }

  private makeFolders(name: string, parts: string[]): string {
    const path = join(this.folder, ...parts);
    if (!this.made.has(path)) once(name, () => fs.mkdirSync(path, { recursive: true }));
    this.made.add(path);
    return path;
  }
}

/** The entries appear in the target once `fill` has succeeded, and not at all if it fails. */
export async function staged(target: string, fill: (staging: Staging) => Promise<void>): Promise<void> {
  let isNew = (await mkdir(target, { recursive: true })) !== undefined;
  // Inside the target, it is on the same file system.
  const staging = new Staging(await mkdtemp(join(target, '.screenhost-')));
  try {
    await fill(staging);
    staging.mergeInto(target, isNew);
    isNew = false;
  } finally {
    await staging.remove();
    if (isNew) await rmdir(target).catch(() => undefined);
  }
}
