import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, ServerResponse, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { it } from 'node:test';
import { Client, type Screen } from '../../../clients/typescript/src/index';

export const screenId = `scr_${'0'.repeat(20)}`;
export const screenPath = `/v1/screens/${screenId}`;
export const done = { id: 'op_1', screen_id: screenId, done_at: '2030-01-31T12:00:00Z', error: null };
export const completed = { status: 'completed', results: [] };

interface Seen {
  verb?: string;
  path: string;
  query: Record<string, string>;
  headers: IncomingHttpHeaders;
  port?: number;
  body: string;
}

export type Answer = (request: IncomingMessage, response: ServerResponse, seen: Seen) => unknown;

export function reply(body: unknown, status = 200): Answer {
  return async (request, response, seen) => {
    seen.body = (await buffer(request)).toString();
    response.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body));
  };
}

export function error(code: string, fields: object = {}): object {
  const usual = { request_id: 'req_1', retryable: false, retry_after: null, outcome: 'not_applied', details: {} };
  return { code, message: 'It went wrong.', ...usual, ...fields };
}

export const refuse = (code: string, fields?: object) => reply({ error: error(code, fields) }, 409);
export const busy = (code = 'SCREEN_UNAVAILABLE') => refuse(code, { retryable: true, retry_after: 0 });

export const hangUp: Answer = async (request, response, seen) => {
  seen.body = (await buffer(request)).toString();
  response.destroy();
};

export const cutShort: Answer = (_request, response) => {
  response.writeHead(200, { 'content-length': 100 }).write('half', () => response.destroy());
};

export async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

/** A server on loopback that records requests, and gives the answers that a test has lined up. */
export class Mock {
  readonly answers: unknown[] = [];
  readonly seen: Seen[] = [];
  readonly server = createServer((request, response) => this.serve(request, response)).on(
    'upgrade',
    (request: IncomingMessage) => {
      const response = new ServerResponse(request);
      response.assignSocket(request.socket.on('error', () => undefined));
      this.serve(
        request,
        response.on('finish', () => request.socket.end()),
      );
    },
  );

  private serve(request: IncomingMessage, response: ServerResponse): void {
    const { method: verb, headers, socket } = request;
    const url = new URL(request.url ?? '', this.url);
    const query = Object.fromEntries(url.searchParams);
    const seen = { verb, path: url.pathname, query, headers, port: socket.remotePort, body: '' };
    this.seen.push(seen);
    const answer = this.answers.shift() ?? refuse('UNEXPECTED_CALL');
    (typeof answer === 'function' ? (answer as Answer) : reply(answer))(request, response, seen);
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  answer(...answers: unknown[]): void {
    this.answers.push(...answers);
  }

  bodies(): unknown[] {
    return this.seen.map(({ body }): unknown => body && JSON.parse(body));
  }

  calls(): string[] {
    return this.seen.map(({ verb = '', path }) => `${verb} ${path}`);
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }
}

/** The test gets a client that retries twice, and a screen that it has looked up. */
export function test(name: string, body: (mock: Mock, screen: Screen, client: Client) => Promise<void>): void {
  void it(name, { timeout: 60_000 }, async ({ signal }) => {
    const mock = new Mock();
    signal.addEventListener('abort', () => mock.close());
    await once(mock.server.listen(0, '127.0.0.1'), 'listening');
    try {
      const client = new Client({ url: mock.url, key: 'key', retries: 2 });
      mock.answer({});
      const screen = await client.screen(screenId);
      mock.seen.length = 0;
      await body(mock, screen, client);
      assert.deepEqual(mock.answers, [], 'Some answers were never asked for.');
    } finally {
      mock.close();
    }
  });
}
