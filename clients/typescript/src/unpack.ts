// Reads a guest's GNU tar stream. The library only decodes its headers. Its extraction changes or drops links that
// lead out of the folder, and its Parser refuses the headers that the server's libarchive writes for long links.
import { Header } from 'tar';
import { badArchive } from './errors.js';
import { pieceBytes } from './files.js';
import { staged, type Staging } from './staging.js';
import type { ArchiveWritten } from './types.js';

const blockBytes = 512;
const longestName = 64 << 10;
const latestTimeMs = 2 ** 40 * 1000;

type Done = Omit<ArchiveWritten, 'path'>;
type LongNames = Pick<Header, 'path' | 'linkpath'>;

/** The download, in parts of the sizes that the archive gives. */
class Source {
  private piece: Buffer = Buffer.alloc(0);

  constructor(
    private readonly pieces: AsyncIterator<Buffer, void>,
    private readonly beforeWaiting: () => void,
  ) {}

  /** Passes on `size` bytes, and skips the rest of their last block. */
  async take(size: number, use: (part: Buffer) => unknown): Promise<void> {
    const padded = Math.ceil(size / blockBytes) * blockBytes;
    for (let taken = 0; taken < padded; ) {
      if (this.piece.length === 0 && !(await this.advance())) throw badArchive('it ends early');
      const part = this.piece.subarray(0, padded - taken);
      this.piece = this.piece.subarray(part.length);
      if (taken < size) use(part.subarray(0, size - taken));
      taken += part.length;
    }
  }

  async read(size: number): Promise<Buffer> {
    const parts: Buffer[] = [];
    await this.take(size, (part) => parts.push(part));
    return Buffer.concat(parts);
  }

  /** Only the end of the reply shows that the server has sent everything. */
  async finish(): Promise<void> {
    for (let padding = 0; await this.advance(); ) {
      padding += this.piece.length;
      if (padding > pieceBytes) throw badArchive('it goes on after its end');
    }
  }

  private async advance(): Promise<boolean> {
    this.beforeWaiting();
    const next = await this.pieces.next();
    if (!next.done) this.piece = next.value;
    return !next.done;
  }
}

function decode(block: Buffer, names: LongNames): Header {
  try {
    const header = new Header(block, 0, names);
    if (header.cksumValid || header.nullBlock) return header;
  } catch (cause) {
    throw badArchive(`it has a damaged header: ${String(cause)}`);
  }
  throw badArchive('it has a damaged header');
}

/** The next entry's header, with its long names. There is none at the archive's end. */
async function nextHeader(source: Source): Promise<Header | undefined> {
  const names: LongNames = {};
  for (;;) {
    const header = decode(await source.read(blockBytes), names);
    if (header.nullBlock) return undefined;
    if (header.type !== 'NextFileHasLongPath' && header.type !== 'NextFileHasLongLinkpath') {
      return Object.assign(header, names);
    }
    if (!header.size || header.size > longestName) throw badArchive('a header has an impossible size');
    const [name] = (await source.read(header.size)).toString().split('\0');
    names[header.type === 'NextFileHasLongPath' ? 'path' : 'linkpath'] = name;
  }
}

async function add(staging: Staging, header: Header, source: Source, done: Done): Promise<void> {
  const { path: name = '', mode = 0o600, mtime = new Date(0), size, type } = header;
  if (size === undefined || !(Math.abs(mtime.getTime()) < latestTimeMs)) {
    throw badArchive(`${JSON.stringify(name)} has an impossible size or time`);
  }
  if (type === 'Directory') return staging.addFolder({ name, mode, mtime });
  if (type === 'SymbolicLink') return staging.addLink({ name, mode, mtime }, header.linkpath ?? '');
  if (type !== 'File') throw badArchive(`${JSON.stringify(name)} is not a plain file, a folder or a symbolic link`);
  staging.beginFile({ name, mode, mtime });
  await source.take(size, (part) => {
    staging.write(part);
    done.size_bytes += part.length;
  });
  staging.endFile();
}

/**
 * `report` gets the entries and the files' bytes so far, after each piece. `topMode` gives the mode of the guest's
 * folder itself, once the pieces have begun.
 */
export async function unpack(
  pieces: AsyncGenerator<Buffer, void>,
  target: string,
  topMode: () => number,
  report: (done: Done) => void,
): Promise<ArchiveWritten> {
  const done = { entries: 0, size_bytes: 0 };
  const source = new Source(pieces, () => {
    // Until the reply has begun, the caller has no totals.
    if (done.entries + done.size_bytes > 0) report(done);
  });
  await staged(target, async (staging) => {
    for (let header; (header = await nextHeader(source)); done.entries++) await add(staging, header, source, done);
    await source.finish();
    staging.topMode = topMode();
    if (done.entries === 0) report(done);
  }).finally(() => pieces.return());
  return { path: target, ...done };
}
