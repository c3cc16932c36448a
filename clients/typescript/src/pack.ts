// Turns a local folder into a tar stream. For small files, Node's blocking calls are several times faster than its
// others, so this uses them for a piece's worth of files at a time.
import { closeSync, lstatSync, openSync, readlinkSync, readSync, statSync, type Stats } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Header, Pax } from 'tar';
import { pieceBytes } from './files.js';
import type { FolderOptions } from './progress.js';
import type { Content } from './transport.js';

const blockBytes = 512;

interface Entry {
  local: string;
  path: string;
  type: 'File' | 'Directory' | 'SymbolicLink';
  mode: number;
  mtime: Date;
  size: number;
  linkpath?: string;
}

function typeOf(status: Stats): Entry['type'] | undefined {
  if (status.isFile()) return 'File';
  if (status.isDirectory()) return 'Directory';
  return status.isSymbolicLink() ? 'SymbolicLink' : undefined;
}

function modeOf(status: Stats): number {
  if (process.platform !== 'win32') return status.mode & 0o777;
  // On Windows, Node says that everyone may write to every file, and that nobody may enter a folder.
  return status.isDirectory() ? 0o755 : status.mode & 0o755;
}

/** Parents come first. Sockets, pipes and devices are left out. */
async function addEntries(entries: Entry[], folder: string, prefix = ''): Promise<void> {
  for (const name of (await readdir(folder)).sort()) {
    const [local, path] = [join(folder, name), prefix + name];
    const status = lstatSync(local);
    const type = typeOf(status);
    if (!type) continue;
    const size = type === 'File' ? status.size : 0;
    const linkpath = type === 'SymbolicLink' ? readlinkSync(local) : undefined;
    entries.push({ local, path, type, mode: modeOf(status), mtime: status.mtime, size, linkpath });
    if (type === 'Directory') await addEntries(entries, local, `${path}/`);
    if (entries.length % 1000 === 0) await nextTurn();
  }
}

function headerOf({ path, type, mode, mtime, size, linkpath }: Entry): Buffer {
  const block = Buffer.alloc(blockBytes);
  const needsPax = new Header({ path, type, mode, mtime, size, linkpath, uid: 0, gid: 0 }).encode(block);
  return needsPax ? Buffer.concat([new Pax({ path, mtime, size, linkpath }).encode(), block]) : block;
}

function* contentsOf({ local, size }: Entry): Generator<Buffer, void> {
  if (size === 0) return;
  const file = openSync(local, 'r');
  try {
    for (let left = size; left > 0; ) {
      const piece = Buffer.allocUnsafe(Math.min(left, pieceBytes));
      const read = readSync(file, piece);
      if (read === 0) throw new Error(`'${local}' shrank while it was being sent.`);
      left -= read;
      yield piece.subarray(0, read);
    }
  } finally {
    closeSync(file);
  }
}

export async function contentOfFolder(folder: string, { progress }: FolderOptions): Promise<Content> {
  const entries: Entry[] = [];
  await addEntries(entries, folder);
  const status = statSync(folder);
  const top: Entry = {
    local: folder,
    path: '.',
    type: 'Directory',
    mode: modeOf(status),
    mtime: status.mtime,
    size: 0,
  };
  const totals = { total_entries: entries.length, total_bytes: entries.reduce((sum, { size }) => sum + size, 0) };

  function* parts(done: { entries: number; size_bytes: number }): Generator<Buffer, void> {
    yield headerOf(top);
    for (const entry of entries) {
      yield headerOf(entry);
      for (const piece of contentsOf(entry)) {
        done.size_bytes += piece.length;
        yield piece;
      }
      done.entries++;
      yield Buffer.alloc((blockBytes - (entry.size % blockBytes)) % blockBytes);
    }
  }

  async function* pieces(): AsyncGenerator<Buffer, void> {
    const done = { entries: 0, size_bytes: 0 };
    const batch: Buffer[] = [];
    let batchBytes = 0;
    for (const part of parts(done)) {
      batch.push(part);
      batchBytes += part.length;
      if (batchBytes < pieceBytes) continue;
      yield Buffer.concat(batch.splice(0));
      batchBytes = 0;
      progress?.({ ...done, ...totals });
      await nextTurn();
    }
    yield Buffer.concat([...batch, Buffer.alloc(2 * blockBytes)]);
    progress?.({ ...done, ...totals });
  }

  return { pieces, repeatable: true, mediaType: 'application/x-tar' };
}
