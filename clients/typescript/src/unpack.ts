// Reads a guest's tar stream. The library only parses it, because its own extraction changes or drops links that lead
// out of the folder, and leaves half a folder after a failure.
import { Parser, type ReadEntry } from 'tar';
import { badArchive } from './errors.js';
import { pieceBytes } from './files.js';
import { staged, type Staging } from './staging.js';
import type { ArchiveWritten } from './types.js';

const headerBytes = 64 << 10;
const latestTimeMs = 2 ** 40 * 1000;

type Done = Omit<ArchiveWritten, 'path'>;

const notPlain = ({ path }: ReadEntry) =>
  badArchive(`${JSON.stringify(path)} is not a plain file, a folder or a symbolic link`);

function add(staging: Staging, read: ReadEntry): void {
  const entry = { name: read.path, mode: read.mode ?? 0o600, mtime: read.mtime ?? new Date(0) };
  if (!(Math.abs(entry.mtime.getTime()) < latestTimeMs)) {
    throw badArchive(`${JSON.stringify(entry.name)} has an impossible time`);
  }
  if (read.type === 'Directory') staging.addFolder(entry);
  else if (read.type === 'SymbolicLink') staging.addLink(entry, read.linkpath ?? '');
  else if (read.type === 'File') staging.beginFile(entry);
  else throw notPlain(read);
}

/** It handles each entry within `write`, so a failure is thrown from there. */
function parserInto(staging: Staging, done: Done): Parser {
  // The server never compresses, and a small compressed stream could fill the memory.
  const parser = new Parser({ strict: true, maxMetaEntrySize: headerBytes, maxDecompressionRatio: 0, zstd: false });
  parser.on('error', (cause: Error) => {
    throw badArchive(`it is damaged: ${cause.message}`);
  });
  parser.on('ignoredEntry', (entry: ReadEntry) => {
    throw entry.meta ? badArchive('a header has an impossible size') : notPlain(entry);
  });
  parser.on('entry', (entry: ReadEntry) => {
    add(staging, entry);
    entry.on('end', () => {
      staging.endFile();
      done.entries++;
    });
    entry.on('data', (piece) => {
      staging.write(piece);
      done.size_bytes += piece.length;
    });
  });
  return parser;
}

/** `report` gets the entries and the files' bytes so far, after each piece. */
export async function unpack(
  pieces: AsyncIterable<Buffer>,
  target: string,
  report: (done: Done) => void,
): Promise<ArchiveWritten> {
  const done = { entries: 0, size_bytes: 0 };
  await staged(target, async (staging) => {
    const end = { seen: false, padding: 0 };
    const parser = parserInto(staging, done).on('eof', () => (end.seen = true));
    // Only the end of the reply shows that the server has sent everything.
    for await (const piece of pieces) {
      if (end.seen) end.padding += piece.length;
      else parser.write(piece);
      if (end.padding > pieceBytes) throw badArchive('it goes on after its end');
      report(done);
    }
    if (!end.seen) throw badArchive('it ends early');
  });
  return { path: target, ...done };
}
