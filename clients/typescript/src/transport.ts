import { randomUUID } from 'node:crypto';
import http, { type ClientRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';
import { urlToHttpOptions } from 'node:url';
import { connectionLost, refusal } from './errors.js';
import { withRetries } from './retries.js';

/** A body that is not JSON. */
export interface Content {
  pieces: () => Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
  size?: number;
  repeatable: boolean;
  mediaType?: string;
}

export interface Request {
  verb: string;
  path: string;
  query?: object;
  body?: object;
  content?: Content;
}

/** What it takes to open a WebSocket for a request. */
export interface Endpoint {
  url: string;
  target: string;
  headers: Record<string, string>;
  timeoutS: number;
}

function targetOf({ path, query = {} }: Request): string {
  const pairs = Object.entries(query)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
  return pairs.length > 0 ? `${path}?${pairs.join('&')}` : path;
}

/** Sends requests, and repeats those that are safe to repeat. */
export class Transport {
  private readonly protocol: typeof http | typeof https;
  private readonly agent: http.Agent;
  private readonly address: http.RequestOptions;
  private readonly prefix: string;
  // Private at run time too, so that logging a client does not show its key.
  readonly #headers: Record<string, string>;

  constructor(
    private readonly url: string,
    key: string,
    run: string | undefined,
    private readonly retries: number,
    private readonly timeoutS: number,
  ) {
    const { protocol, hostname, port, path } = urlToHttpOptions(new URL(`${url}/v1`));
    this.protocol = protocol === 'https:' ? https : http;
    this.agent = new this.protocol.Agent({ keepAlive: true, noDelay: true, timeout: timeoutS * 1000 });
    this.address = { hostname, port, agent: this.agent, timeout: timeoutS * 1000 };
    this.prefix = path ?? '';
    this.#headers = { authorization: `Bearer ${key}`, ...(run ? { 'kubi-run': run } : {}) };
  }

  /** Closes the idle connections. */
  close(): void {
    for (const socket of Object.values(this.agent.freeSockets).flat()) socket?.destroy();
  }

  fetch(request: Request): Promise<{ response: IncomingMessage; body: Buffer }> {
    return this.send(request, async (response) => ({ response, body: await this.readWhole(request, response) }));
  }

  endpoint(request: Request): Endpoint {
    return { url: this.url, target: this.prefix + targetOf(request), headers: this.#headers, timeoutS: this.timeoutS };
  }

  async *stream(request: Request, onBegin?: (response: IncomingMessage) => void): AsyncGenerator<Buffer, void> {
    const response = await this.send(request, (begun) => Promise.resolve(begun));
    onBegin?.(response);
    try {
      yield* response as AsyncIterable<Buffer>;
    } catch (cause) {
      throw connectionLost(this.url, cause, false);
    }
  }

  private readWhole(request: Request, response: IncomingMessage): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const pieces: Buffer[] = [];
      response.on('data', (piece: Buffer) => pieces.push(piece));
      response.on('end', () => resolve(Buffer.concat(pieces)));
      response.on('error', (cause) => reject(connectionLost(this.url, cause, request.verb !== 'GET')));
    });
  }

  private send<T>(request: Request, read: (response: IncomingMessage) => Promise<T>): Promise<T> {
    const { verb, content } = request;
    const headers: OutgoingHttpHeaders = { ...this.#headers };
    const body = request.body && JSON.stringify(request.body);
    if (body) headers['content-type'] = 'application/json';
    if (content) headers['content-type'] = content.mediaType ?? 'application/octet-stream';
    if (content?.size !== undefined) headers['content-length'] = content.size;
    if (verb === 'POST') headers['idempotency-key'] = randomUUID();
    const options = { ...this.address, method: verb, path: this.prefix + targetOf(request), headers };
    const once = content?.repeatable === false;
    // What can be sent only once is not risked on a connection that the server may have closed.
    if (once) options.agent = false;

    return withRetries(once ? 0 : this.retries, async () => {
      const outgoing = this.protocol.request(options);
      try {
        const response = await this.exchange(outgoing, body, content);
        const status = response.statusCode ?? 0;
        if (status < 300) return await read(response);
        throw refusal(status, await this.readWhole(request, response));
      } finally {
        // A server that refuses a file answers without reading it.
        if (!outgoing.writableEnded) outgoing.destroy();
      }
    });
  }

  private exchange(outgoing: ClientRequest, body?: string, content?: Content): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      outgoing.on('response', resolve);
      outgoing.on('timeout', () => outgoing.destroy(new Error('It was silent for too long.')));
      outgoing.on('error', (cause: NodeJS.ErrnoException) => {
        const unsent = cause.code === 'ECONNREFUSED' || cause.syscall === 'connect' || cause.syscall === 'getaddrinfo';
        reject(connectionLost(this.url, cause, !unsent && outgoing.method !== 'GET'));
      });
      if (!content) return void outgoing.end(body);
      const source = Readable.from(content.pieces(), { objectMode: false });
      source.on('error', reject).pipe(outgoing);
      outgoing.on('close', () => source.destroy());
    });
  }
}
