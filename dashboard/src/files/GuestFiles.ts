import { call, get, hasStatus, refusal, request, withQuery } from '../api/client';
import type { FileEntry, FileInfo, Page } from '../api/types';

export const maxPageSize = 1000;

/** A screen's file calls. */
export class GuestFiles {
  constructor(readonly screenId: string) {}

  stat(path: string, signal?: AbortSignal): Promise<FileInfo> {
    return get(this.route('stat', { path }), signal);
  }

  list(path: string, limit: number, after?: string | null, signal?: AbortSignal): Promise<Page<FileEntry>> {
    return get(this.route('dir', { path, limit, after }), signal);
  }

  makeFolder(path: string): Promise<unknown> {
    return this.create(path, 'dir', { path });
  }

  move(from: string, to: string): Promise<unknown> {
    return this.create(to, 'files/move', { from, to });
  }

  delete(path: string, { recursive }: { recursive: boolean }): Promise<unknown> {
    return call('DELETE', this.route('files', { path, recursive }));
  }

  async read(path: string): Promise<Blob> {
    return (await request('GET', this.route('files', { path }))).blob();
  }

  /** An address that the browser can download from by itself. */
  url(kind: 'files' | 'archive', path: string): string {
    return `/v1${this.route(kind, { path })}`;
  }

  /** This uses XMLHttpRequest because fetch does not tell how much it has sent. */
  write(path: string, file: Blob, onProgress: (sentBytes: number) => void, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const upload = new XMLHttpRequest();
      const abort = () => upload.abort();
      upload.open('PUT', this.url('files', path));
      upload.setRequestHeader('Content-Type', 'application/octet-stream');
      upload.responseType = 'json';
      upload.upload.addEventListener('progress', ({ loaded }) => onProgress(loaded));
      upload.addEventListener('loadend', () => {
        signal.removeEventListener('abort', abort);
        if (upload.status === 200) resolve();
        else if (upload.response) reject(refusal(upload.status, upload.response));
        else reject(new Error('The connection was lost, or the file could not be read.'));
      });
      signal.addEventListener('abort', abort);
      upload.send(file);
    });
  }

  /** Makes a call that puts something new at `path`. A name that is taken has no error code of its own. */
  private async create(path: string, name: string, body: object): Promise<unknown> {
    try {
      return await call('POST', `/screens/${this.screenId}/${name}`, { body });
    } catch (error) {
      const taken = hasStatus(error, 400) && (await this.stat(path).catch(() => false));
      throw taken ? new Error('Something else has that name.') : error;
    }
  }

  private route(name: string, query: Parameters<typeof withQuery>[1]): string {
    return withQuery(`/screens/${this.screenId}/${name}`, query);
  }
}
