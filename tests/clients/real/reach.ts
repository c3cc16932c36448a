import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { before, describe, it } from 'node:test';
import { ControlHeld, type Progress, type ScreenhostError } from '../../../clients/typescript/src/index';
import { describeFolder, makeSample, sampleCounts } from '../typescript/sample';
import { testsInBoth } from './both';
import type { Rig } from './Rig';

function forwardTests(rig: Rig): void {
  const inBoth = testsInBoth(rig, 'reach.py');

  /** Runs `work` on a connection to the guest's port, and returns the forward's errors. */
  async function errorsOf(port: number, work: (connection: Socket) => Promise<unknown>): Promise<ScreenhostError[]> {
    const errors: ScreenhostError[] = [];
    const forward = await (await rig.screen()).forward(port, { on_error: (error) => errors.push(error) });
    await work(connect(forward.localPort, '127.0.0.1')).finally(() => forward.close());
    return errors;
  }

  before(async () => {
    const screen = await rig.screen();
    const server = await screen.spawn(['python3', '-c', readFileSync('tests/clients/real/echo_server.py', 'utf8')]);
    await server[Symbol.asyncIterator]().next();
  });

  inBoth('a forward carries bytes both ways', async () => {
    const data = randomBytes(4 << 20);
    const errors = await errorsOf(8002, async (connection) => {
      assert.ok((await buffer(connection.end(data))).equals(Buffer.concat([data, Buffer.from('bye')])));
    });
    assert.deepEqual(errors, []);
  });

  inBoth('a forward says that nothing listens', async () => {
    const [error] = await errorsOf(8003, (connection) => assert.rejects(buffer(connection), { code: 'ECONNRESET' }));
    assert.deepEqual([error?.status, error?.code], [502, 'PORT_UNREACHABLE']);
  });

  void it('a take-over cuts a forwarded connection, and refuses the next', async () => {
    const control = `/screens/${(await rig.screen()).id}/control`;
    const cut = await errorsOf(8002, async (connection) => {
      connection.write('a');
      await once(connection, 'data');
      await Promise.all([assert.rejects(buffer(connection), { code: 'ECONNRESET' }), rig.asPerson('POST', control)]);
    });
    const refused = await errorsOf(8002, (connection) => assert.rejects(buffer(connection)));
    await rig.asPerson('DELETE', control);
    assert.deepEqual(
      [...cut, ...refused].map((error) => error.constructor),
      [ControlHeld, ControlHeld],
    );
  });
}

function folderTests(rig: Rig): void {
  const [sample, back] = [join(rig.folder, 'sample'), join(rig.folder, 'back')];

  testsInBoth(rig, 'reach.py')(
    'a folder goes in and comes back',
    async (screen) => {
      const reports: Progress[] = [];
      const { entries, size_bytes } = await screen.uploadDir(sample, 'by node');
      assert.deepEqual({ entries, size_bytes }, sampleCounts);
      await screen.downloadDir('by node', back, { progress: (each) => reports.push(each) });
      assert.deepEqual(reports.at(-1), { ...sampleCounts, total_entries: entries, total_bytes: size_bytes });
      await assert.rejects(screen.downloadDir('missing', back), { code: 'FILE_NOT_FOUND' });
      await assert.rejects(screen.uploadDir(sample, '/etc/a'), { code: 'PERMISSION_DENIED' });
    },
    async (work) => {
      for (const folder of [sample, back]) rmSync(folder, { recursive: true, force: true });
      const expected = makeSample(sample);
      await work();
      assert.equal(describeFolder(back), expected);
    },
  );
}

export function reachTests(rig: Rig): void {
  // The group `packages` tests the installed client.
  symlinkSync(resolve('clients/python'), join(rig.folder, 'python'));
  folderTests(rig);
  void describe('forwards', () => forwardTests(rig));
}
