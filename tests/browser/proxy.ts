import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { get } from 'node:https';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually } from './support/eventually';
import { button, canvas, hasKeyboard, release, sees, showsEditor, takeControl, typedInto } from './support/pages';
import type { Rig } from './support/Rig';

async function freePort(): Promise<number> {
  const spare = createServer().listen(0, '127.0.0.1');
  await once(spare, 'listening');
  const { port } = spare.address() as AddressInfo;
  await once(spare.close(), 'close');
  return port;
}

/** HAProxy answers by itself until a check has found the server up. */
function reachesServer(url: string): Promise<boolean> {
  return new Promise((resolve) => {
    get(`${url}/v1/health`, { rejectUnauthorized: false }, (reply) => {
      resolve(reply.resume().statusCode === 200);
    }).on('error', () => {
      resolve(false);
    });
  });
}

/** Runs `body` with the playbook's HAProxy in front of the server. */
async function behindProxy(rig: Rig, body: (url: string) => Promise<void>) {
  const port = await freePort();
  const url = `https://127.0.0.1:${port}`;
  const folder = mkdtempSync(join(tmpdir(), 'screenhost-proxy-'));
  const args = ['-B', '-m', 'bench.proxy', folder, String(port), new URL(rig.server.url).port];
  const proxy = spawn('/usr/bin/python3', args, { stdio: 'inherit' });
  try {
    await rig.server.stop();
    await rig.server.start('--public-url', url);
    await eventually('HAProxy to reach the server', () => reachesServer(url));
    await body(url);
  } finally {
    proxy.kill();
    rmSync(folder, { recursive: true });
    await rig.server.stop();
    await rig.server.start();
  }
}

export function proxyTests(rig: Rig): void {
  rig.test('sign-in, a view link and taking control work through HAProxy with TLS', async () => {
    const { route, agent, editor } = await rig.desk();
    await behindProxy(rig, async (baseURL) => {
      const options = { baseURL, ignoreHTTPSErrors: true };
      const person = await rig.enter(await rig.tab(options), route);
      const [cookie] = await person.context().cookies();
      assert.ok(cookie?.secure && cookie.httpOnly);

      const viewer = await rig.tab(options);
      const { url } = await agent.call<{ url: string }>('POST', '/viewer', {});
      assert.ok(url.startsWith(`${baseURL}/view/`));
      await viewer.goto(url);
      await button(viewer, 'Watch').press('Enter');
      await showsEditor(canvas(viewer), 'empty');

      await takeControl(person);
      await sees(viewer, 'A person has control');
      await hasKeyboard(person);
      await person.keyboard.type('over TLS');
      assert.equal(await typedInto(person, editor), 'over TLS');
      await release(person);
    });
  });
}
