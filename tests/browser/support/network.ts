// tests/support/run-node puts the tests, and so their browser, in a network that has only loopback. Chromium drops its
// requests whenever its network gains or loses an address, as the host's does with each VM. The server has to be in the
// host's network, beside libvirt.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';

export function inHostNetwork(program: string, args: string[]): [string, string[]] {
  const network = process.env.SCREENHOST_TEST_HOST_NETWORK;
  assert.ok(network, 'Run this through tests/support/run-node.');
  return ['nsenter', [`--net=${network}`, program, ...args]];
}

/** Passes connections to a loopback port here on to one of the host's. Returns the function that stops listening. */
export async function bridgeToHost(port: number, hostPort: string): Promise<() => Promise<void>> {
  const handOver = (socket: Socket) => {
    const args = ['-b', '262144', 'FD:3', `TCP:127.0.0.1:${hostPort},nodelay`];
    spawn(...inHostNetwork('socat', args), { stdio: ['ignore', 'ignore', 'ignore', socket] }).unref();
    socket.destroy();
  };
  const listener = createServer({ pauseOnConnect: true, noDelay: true }, handOver).listen(port, '127.0.0.1');
  await once(listener, 'listening');
  return async () => {
    await once(listener.close(), 'close');
  };
}
