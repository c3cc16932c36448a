import assert from 'node:assert/strict';
import { it } from 'node:test';
import { maxWaitingBytes, OutputQueue, type Output } from '../../dashboard/src/terminal/OutputQueue';

/** Pushes numbered outputs while the first is still being drawn, and gives all that were drawn in the end. */
async function drawn(count: number, size: number): Promise<Output[]> {
  const outputs: Output[] = [];
  const queue = new OutputQueue((batch) => Promise.resolve(void outputs.push(...batch)));
  for (let number = 0; number < count; number++)
    queue.push({ bytes: new Uint8Array(size).fill(number), old: false, afterGap: false });
  await new Promise(setImmediate);
  return outputs;
}

void it('output that arrives during a draw follows it, in order', async () => {
  const outputs = await drawn(4, 10);
  assert.deepEqual(
    outputs.map(({ bytes }) => bytes[0]),
    [0, 1, 2, 3],
  );
  assert.ok(!outputs.some(({ afterGap }) => afterGap));
});

void it('a flood loses its oldest output, and the gap is marked', async () => {
  const [, ...kept] = await drawn(100, maxWaitingBytes / 8);
  assert.ok(kept.length <= 8);
  assert.equal(kept.at(-1)?.bytes[0], 99);
  assert.deepEqual(
    kept.map(({ afterGap }) => afterGap),
    kept.map((_, index) => index === 0),
  );
});
