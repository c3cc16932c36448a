import assert from 'node:assert/strict';
import { it } from 'node:test';
import { isDoubleTap } from '../../dashboard/src/live/taps';

void it('only a quick tap close to the last one makes a double tap', () => {
  const first = { x: 100, y: 100, atMs: 0 };
  assert.equal(isDoubleTap(first, { x: 105, y: 108, atMs: 200 }), true);
  assert.equal(isDoubleTap(first, { x: 100, y: 110, atMs: 700 }), false);
  assert.equal(isDoubleTap(first, { x: 100, y: 140, atMs: 200 }), false);
});
