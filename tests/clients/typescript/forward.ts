import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { connect, type AddressInfo, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer as createTlsServer } from 'node:tls';
import { promisify } from 'node:util';
import { WebSocketServer, type WebSocket } from 'ws';
import type { Forward, Screen, ScreenhostError } from '../../../clients/typescript/src/index';
import { error, hangUp, refuse, reply, screenId, screenPath, test, type Answer, type Mock } from './mock';

const noPorts = { data: [] };

function tunnel(serve: (guest: WebSocket) => void): Answer {
  return (request) => {
    const server = new WebSocketServer({ noServer: true });
    server.handleUpgrade(request, request.socket, Buffer.alloc(0), serve);
  };
}

const echo = tunnel((guest) => {
  guest.on('message', (piece: Buffer) => {
    if (piece.length > 0) return guest.send(piece);
    guest.send(Buffer.from('bye'));
    guest.send(piece);
    guest.close(1000);
  });
});

const open = ({ localPort }: Forward): Socket => connect({ host: '127.0.0.1', port: localPort, allowHalfOpen: true });

async function checkEcho(forward: Forward, data: Buffer): Promise<void> {
  assert.ok((await buffer(open(forward).end(data))).equals(Buffer.concat([data, Buffer.from('bye')])));
}

/** Sends until the other side stops taking bytes. Returns false if it takes more than buffers can hold. */
async function fill(send: (piece: Buffer, sent: () => void) => unknown): Promise<boolean> {
  const piece = Buffer.alloc(1 << 20);
  for (let count = 0; count < 256; count++) {
    const sent = new Promise((resolve) => send(piece, () => resolve(false)));
    if (await Promise.race([sent, sleep(200, true)])) return true;
  }
  return false;
}

type Body = (mock: Mock, forward: Forward, errors: ScreenhostError[], screen: Screen) => Promise<void>;

function forwardTest(name: string, body: Body): void {
  test(name, async (mock, screen) => {
    const errors: ScreenhostError[] = [];
    mock.answer(noPorts);
    const forward = await screen.forward(5432, { on_error: (each) => errors.push(each) });
    await body(mock, forward, errors, screen).finally(() => forward.close());
  });
}

export function forwardTests(): void {
  forwardTest('connections carry bytes both ways at once, and outlast a half-close', async (mock, forward, errors) => {
    mock.answer(echo, echo, echo);
    await Promise.all([24 << 20, 5, 0].map((size) => checkEcho(forward, randomBytes(size))));
    const last = mock.seen.at(-1);
    assert.deepEqual(
      [last?.path, last?.query, last?.headers.authorization, errors],
      [`${screenPath}/tunnel/5432`, { half_close: 'true' }, 'Bearer key', []],
    );
  });

  forwardTest('the guest can speak first and end first', async (mock, forward) => {
    const opened = new Promise<WebSocket>((resolve) => mock.answer(tunnel(resolve)));
    const [connection, guest] = [open(forward), await opened];
    for (const piece of ['hello', '']) guest.send(Buffer.from(piece));
    assert.equal(await text(connection.iterator({ destroyOnReturn: false })), 'hello');
    connection.end('still here');
    assert.equal(String((await once(guest, 'message'))[0]), 'still here');
  });

  forwardTest('a side that does not read holds back only its own sender', async (mock, forward) => {
    const opened = new Promise<WebSocket>((resolve) => mock.answer(tunnel(resolve), echo));
    const [connection, guest] = [open(forward), await opened];
    guest.pause();
    const fills = [
      fill((piece, sent) => connection.write(piece, sent)),
      fill((piece, sent) => guest.send(piece, sent)),
    ];
    assert.deepEqual(await Promise.all(fills), [true, true]);
    await checkEcho(forward, Buffer.from('another'));
    connection.destroy();
    guest.terminate();
  });

  forwardTest('a failure resets the connection, and says why', async (mock, forward, errors) => {
    const closing = (code: number) => tunnel((guest) => guest.close(code, 'Why.'));
    const failures: [Answer, string][] = [
      [reply({ error: error('PORT_UNREACHABLE') }, 502), 'ScreenhostError PORT_UNREACHABLE'],
      [refuse('CONTROL_HELD'), 'ControlHeld CONTROL_HELD'],
      [closing(4005), 'ControlHeld CONTROL_HELD'],
      [closing(4003), 'ConnectionLost CONNECTION_LOST'],
      [tunnel((guest) => guest.terminate()), 'ConnectionLost CONNECTION_LOST'],
      [hangUp, 'ConnectionLost CONNECTION_LOST'],
      [reply('<html>'), 'ScreenhostError BAD_REPLY'],
    ];
    for (const [answer] of failures) {
      mock.answer(answer);
      await assert.rejects(buffer(open(forward)), { code: 'ECONNRESET' });
    }
    assert.deepEqual(
      errors.map(({ name, code }) => `${name} ${code}`),
      failures.map(([, expected]) => expected),
    );
    assert.deepEqual([errors[3]?.message, errors[3]?.details], ['Why.', { close_code: 4003 }]);
    assert.equal(forward.error, errors.at(-1));
    mock.answer(echo);
    await checkEcho(forward, Buffer.from('it goes on'));
  });

  test('a failed connection is a warning by default', async (mock, screen) => {
    mock.answer(noPorts, refuse('PORT_UNREACHABLE'));
    const [forward, warned] = [await screen.forward(80), once(process, 'warning')];
    await assert.rejects(buffer(open(forward))).finally(() => forward.close());
    assert.match(String((await warned)[0]), /PORT_UNREACHABLE/);
  });

  forwardTest('closing ends the connections, and frees the port', async (mock, forward, errors, screen) => {
    mock.answer(echo, noPorts, noPorts);
    const [connection, options] = [open(forward), { local_port: forward.localPort }];
    connection.write('a');
    await once(connection, 'data');
    await assert.rejects(screen.forward(80, options), { code: 'EADDRINUSE' });
    await Promise.all([assert.rejects(buffer(connection), { code: 'ECONNRESET' }), forward.close()]);
    await assert.rejects(buffer(open(forward)), { code: 'ECONNREFUSED' });
    const again = await screen.forward(80, options);
    await again.close();
    assert.deepEqual([again.localPort, errors], [forward.localPort, []]);
  });

  test('a bad port or key fails a forward at once', async (mock, screen) => {
    for (const port of [0, 65536, 1.5]) await assert.rejects(screen.forward(port), RangeError);
    mock.answer(refuse('PERMISSION_DENIED'));
    await assert.rejects(screen.forward(80), { code: 'PERMISSION_DENIED' });
  });

  test('a forward works over TLS', async (mock) => {
    const folder = mkdtempSync(join(tmpdir(), 'screenhost-test-'));
    const file = join(folder, 'both.pem');
    const names = ['-subj', '/CN=mock', '-addext', 'subjectAltName=IP:127.0.0.1'];
    const request = ['req', '-x509', '-newkey', 'ed25519', '-nodes', '-keyout', file, '-out', file, ...names];
    execFileSync('openssl', request, { stdio: 'pipe' });
    const pem = readFileSync(file);
    const proxy = createTlsServer({ key: pem, cert: pem }, (socket) => mock.server.emit('connection', socket));
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    mock.answer({}, noPorts, echo);
    try {
      const url = `https://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
      assert.equal(await inAnotherProcess(folder, file, url), 'hellobye');
    } finally {
      proxy.close();
      rmSync(folder, { recursive: true });
    }
  });
}

/** Node reads NODE_EXTRA_CA_CERTS only when it starts. */
async function inAnotherProcess(folder: string, certificate: string, url: string): Promise<string> {
  const program = join(folder, 'program.cjs');
  const flags = ['--bundle', '--platform=node', '--log-level=warning', `--outfile=${program}`];
  execFileSync('dashboard/node_modules/.bin/esbuild', ['tests/clients/typescript/forward_once.ts', ...flags]);
  const env = { NODE_EXTRA_CA_CERTS: certificate, SCREENHOST_URL: url, SCREENHOST_KEY: 'key' };
  return (await promisify(execFile)(process.execPath, [program, screenId], { env })).stdout;
}
