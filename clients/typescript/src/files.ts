import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { open, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Content } from './transport.js';

export const pieceBytes = 256 << 10;

export type Source = string | Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export function contentOf(source: Source): Content {
  if (typeof source === 'string') return contentOf(Buffer.from(source));
  if (source instanceof Uint8Array) return { pieces: () => [source], size: source.length, repeatable: true };
  return { pieces: () => source, repeatable: false };
}

export async function contentOfFile(local: string): Promise<Content> {
  const status = await stat(local);
  // Pipes, and the files of /proc, do not know their size.
  if (!status.isFile() || status.size === 0) return { pieces: () => createReadStream(local), repeatable: false };

  async function* pieces() {
    const file = createReadStream(local, { end: status.size - 1, highWaterMark: pieceBytes });
    yield* file as AsyncIterable<Buffer>;
    if (file.bytesRead < status.size) throw new Error(`'${local}' shrank while it was being sent.`);
  }
  return { pieces, size: status.size, repeatable: true };
}

/** The file appears whole or not at all. A device or a pipe is written to, and not replaced. */
export async function save(pieces: AsyncIterable<Buffer>, local: string): Promise<void> {
  const old = await stat(local).catch(() => undefined);
  if (old && !old.isFile()) return pipeline(pieces, createWriteStream(local));
  const target = old ? await realpath(local) : local;
  const partial = join(dirname(target), `.screenhost-${randomUUID()}`);
  const file = await open(partial, 'wx', old && old.mode & 0o777);
  try {
    await pipeline(pieces, file.createWriteStream({ highWaterMark: pieceBytes }));
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
}
