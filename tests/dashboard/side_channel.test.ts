import assert from 'node:assert/strict';
import { it, type TestContext } from 'node:test';
import { SideChannel } from '../../dashboard/src/live/SideChannel';

/** An open channel, on a timer that the test moves. */
function openChannel(test: TestContext) {
  const ticks: (() => void)[] = [];
  test.mock.method(globalThis, 'setInterval', (tick: () => void) => ticks.push(tick));
  test.mock.method(globalThis, 'clearInterval', () => ticks.pop());
  const sent: string[] = [];
  const stalls: boolean[] = [];
  const channel = new SideChannel((message) => sent.push(message), { onStall: (stalled) => stalls.push(stalled) });
  channel.open();
  const passSeconds = (count: number) => {
    while (count-- > 0) ticks[0]?.();
  };
  return { channel, sent, stalls, passSeconds };
}

void it('silence is reported once, within 10 seconds of the last beat but one, and so is its end', (test) => {
  const { channel, sent, stalls, passSeconds } = openChannel(test);
  channel.receive('beat');
  assert.deepEqual(sent, ['beat', 'beat']);
  passSeconds(8);
  assert.deepEqual(stalls, [true]);
  passSeconds(60);
  channel.receive('beat');
  assert.deepEqual(stalls, [true, false]);
});

void it('a picture that comes slowly is no stall, and neither is a closed view', (test) => {
  const { channel, stalls, passSeconds } = openChannel(test);
  for (let part = 0; part < 10; part++) {
    channel.receive(new ArrayBuffer(1));
    passSeconds(5);
  }
  channel.close();
  passSeconds(60);
  assert.deepEqual(stalls, []);
});

void it('a flush ends with its own answer, a later one, or the view', async (test) => {
  const { channel } = openChannel(test);
  const ended: number[] = [];
  const flushes = [1, 2, 3].map((number) => channel.flush().then(() => ended.push(number)));
  channel.receive('flushed 2');
  await flushes[1];
  assert.deepEqual(ended, [1, 2]);
  channel.close();
  await Promise.all([...flushes, channel.flush()]);
});
