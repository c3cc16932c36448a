import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ControlHeld, StaleObservation } from '../../../clients/typescript/src/index';
import { testsInBoth } from './both';
import { comeAndGo, withPin } from './person';
import type { Rig } from './Rig';

export function clientTests(rig: Rig): void {
  const inBoth = testsInBoth(rig, 'on_screen.py');

  inBoth('output comes while a command runs', async (screen) => {
    const command = await screen.spawn('echo first; until rm go 2>/dev/null; do sleep 0.1; done; echo é >&2; exit 3', {
      timeout_s: 120,
    });
    const output = { stdout: '', stderr: '' };
    for await (const { stream, text } of command) {
      output[stream] += text;
      if (stream === 'stdout') await screen.writeFile('go', '');
    }
    assert.deepEqual([output, command.state.exit_code], [{ stdout: 'first\n', stderr: 'é\n' }, 3]);
  });

  inBoth('a file streams in and out', async (screen) => {
    const [data, local] = [randomBytes(8 << 20), join(rig.folder, 'data')];
    writeFileSync(local, data);
    await screen.upload(local, 'a b+ü');
    const copy = await screen.writeFile('copy', screen.streamFile('a b+ü'));
    assert.equal(copy.sha256, createHash('sha256').update(data).digest('hex'));
    await screen.download('copy', `${local}.back`);
    assert.ok(readFileSync(`${local}.back`).equals(data));
    await assert.rejects(screen.upload(local, '/etc/refused'), { code: 'PERMISSION_DENIED' });
  });

  inBoth('an old screenshot is stale', async (screen) => {
    const { screenshot_id } = await screen.image();
    await screen.move({ x: 600, y: 300, screenshot_id });
    await assert.rejects(screen.move({ x: 610, y: 300, screenshot_id }), StaleObservation);
  });

  inBoth('a turn of each vendor is answered', async (screen) => {
    const use = (name: string) => ({ type: 'tool_use', id: name, name, toolset_name: 'computer', input: {} });
    const blocks = await screen.tools('anthropic', ['cursor_position', 'fly', 'screenshot'].map(use));
    assert.deepEqual(
      blocks.map((block) => block.is_error),
      [undefined, true, true],
    );

    const call = (type: string) => ({ type: 'computer_call', call_id: type, actions: [{ type }] });
    const items = await screen.tools('openai', ['fly', 'wait'].map(call));
    assert.deepEqual(
      items.map((item) => ('role' in item ? item.role : item.call_id)),
      ['fly', 'wait', 'user'],
    );

    const risky = [{ name: 'take_screenshot', args: { safety_decision: { decision: 'require_confirmation' } } }];
    await assert.rejects(screen.tools('gemini', risky), { name: 'ConfirmationRequired' });
    const [part] = await screen.tools('gemini', risky, { confirm: () => true });
    assert.equal(part?.functionResponse.response.safety_acknowledgement, true);
  });

  async function whileHeld(work: () => Promise<unknown>) {
    const screen = await rig.screen();
    await rig.asPerson('POST', `/screens/${screen.id}/control`);
    try {
      await work();
      const waiting = screen.waitForControl();
      await rig.asPerson('DELETE', `/screens/${screen.id}/control`);
      assert.equal(await waiting, true);
    } catch (error) {
      // A hold would fail every later test.
      await rig.asPerson('DELETE', `/screens/${screen.id}/control`);
      throw error;
    }
  }

  inBoth(
    'a held screen refuses calls',
    async (screen) => {
      await assert.rejects(screen.screenshot(), ControlHeld);
      assert.equal(await screen.waitForControl(0), false);
    },
    whileHeld,
  );

  inBoth(
    'a person who has come and gone is told from one who has not',
    async (screen) => {
      assert.equal((await screen.waitForPerson()).status, 'released');
      await screen.viewLink();
      assert.equal((await screen.waitForPerson(0)).status, 'not_taken');
    },
    async (work) => {
      await (await rig.screen()).viewLink();
      await comeAndGo(rig);
      return work();
    },
  );

  inBoth(
    'a command can go without the secrets',
    async (screen) => {
      assert.equal((await screen.exec(['printenv', 'PIN'])).stdout, '*******\n');
      assert.equal((await screen.exec(['printenv', 'PIN'], { secrets: false })).exit_code, 1);
    },
    (work) => withPin(rig, work),
  );
}
