import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { get } from 'node:https';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually } from './eventually';
import type { Rig } from './Rig';

async function freePort(): Promise<number> {
  const spare = createServer().listen(0, '127.0.0.1');
  await once(spare, 'listening');
  const { port } = spare.address() as AddressInfo;
  await once(spare.close(), 'close');
  return port;
}

/** HAProxy answers by itself until a check has found the server up. */
function reachesServer(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    get(`https://127.0.0.1:${port}/v1/health`, { rejectUnauthorized: false }, (reply) => {
      resolve(reply.resume().statusCode === 200);
    }).on('error', () => {
      resolve(false);
    });
  });
}

/** Runs `body` with the playbook's HAProxy in front of the server, which is then known as `host` and has more `flags`. */
export async function behindProxy(
  rig: Rig,
  body: (url: string) => Promise<void>,
  { host = '127.0.0.1', flags = [] as string[] } = {},
): Promise<void> {
  const port = await freePort();
  const url = `https://${host}:${port}`;
  const folder = mkdtempSync(join(tmpdir(), 'screenhost-proxy-'));
  const args = ['-B', '-m', 'bench.proxy', folder, String(port), new URL(rig.server.url).port];
  const proxy = spawn('/usr/bin/python3', args, { stdio: 'inherit' });
  try {
    await rig.server.stop();
    await rig.server.start('--public-url', url, ...flags);
    await eventually('HAProxy to reach the server', () => reachesServer(port));
    await body(url);
  } finally {
    proxy.kill();
    rmSync(folder, { recursive: true });
    await rig.server.stop();
    await rig.server.start();
  }
}
