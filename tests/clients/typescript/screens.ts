import assert from 'node:assert/strict';
import { once } from 'node:events';
import { ActionFailed, ControlHeld } from '../../../clients/typescript/src/index';
import { completed, done, error, refuse, screenId, screenPath, test } from './mock';

const running = { ...done, done_at: null };
const listed = { data: [{ name: 'a', id: screenId }], next: null };
const fail = () => Promise.reject(new RangeError());

export function screenTests(): void {
  test('a created screen is waited for, and deleted at the end', async (mock, _screen, client) => {
    mock.answer(running, running, done, running, done);
    assert.deepEqual(await client.withScreen({}, ({ id }) => [id, mock.seen.length]), [screenId, 3]);
    const wait = 'GET /v1/operations/op_1';
    assert.deepEqual(mock.calls(), ['POST /v1/screens', wait, wait, `DELETE ${screenPath}`, wait]);
    assert.deepEqual(mock.seen[1]?.query, { wait_s: '25' });
  });

  test('a failed operation throws', async (mock, screen) => {
    const failed = { ...done, error: error('NO_CAPACITY') };
    mock.answer(running, failed);
    await assert.rejects(screen.start(), { name: 'OperationFailed', code: 'NO_CAPACITY', reply: failed });
  });

  test('a fork is deleted after an error, and a looked-up screen never', async (mock, _screen, client) => {
    mock.answer(listed, { ...done, screen_id: 'b' }, done);
    await assert.rejects(async () => {
      await using original = await client.screen('a');
      await using fork = await original.fork();
      throw new RangeError(fork.id);
    }, RangeError);
    assert.deepEqual(mock.calls(), ['GET /v1/screens', `POST ${screenPath}/fork`, 'DELETE /v1/screens/b']);
  });

  test('an unknown name throws', async (mock, _screen, client) => {
    mock.answer(listed);
    await assert.rejects(client.screen('b'), { code: 'SCREEN_NOT_FOUND' });
  });

  test('a screen that has gone already is no error', async (mock, _screen, client) => {
    mock.answer(done, refuse('SCREEN_NOT_FOUND'));
    assert.equal(await client.withScreen({}, () => 1), 1);
  });

  test('a refused delete throws, unless it would hide an error', async (mock, _screen, client) => {
    mock.answer(done, refuse('CONTROL_HELD'), done, refuse('CONTROL_HELD'));
    await assert.rejects(
      client.withScreen({}, () => 1),
      ControlHeld,
    );
    const warned = once(process, 'warning');
    await assert.rejects(client.withScreen({}, fail), RangeError);
    assert.match(String(await warned), new RegExp(screenId));
  });

  test('waiting for control ends at the release or the timeout', async (mock, screen) => {
    mock.answer({ held: true }, { held: false }, { held: true });
    assert.deepEqual([await screen.waitForControl(), await screen.waitForControl(0)], [true, false]);
    assert.deepEqual(
      mock.seen.map(({ query }) => query),
      ['25', '25', '0'].map((wait_s) => ({ held: 'true', wait_s })),
    );
  });

  test('waiting for a person goes on from its cursor until they have gone', async (mock, screen) => {
    mock.answer(...['not_taken', 'held', 'lapsed', 'held'].map((status) => ({ status, cursor: '7' })));
    assert.equal((await screen.waitForPerson()).status, 'lapsed');
    assert.equal((await screen.waitForPerson(0)).status, 'held');
    assert.deepEqual(
      mock.seen.map(({ query }) => query.cursor),
      [undefined, '7', '7', undefined],
    );
  });

  test('a launch waits on without starting a second copy', async (mock, screen) => {
    const failure = error('OUTCOME_UNKNOWN', { details: { still_starting: true } });
    const starting = { status: 'partial', results: [{ status: 'failed', error: failure }] };
    mock.answer(starting, starting, completed, starting);
    assert.deepEqual(await screen.launch('browser'), completed);
    await assert.rejects(screen.launch('browser', { timeout_s: 0 }), ActionFailed);
    assert.deepEqual(
      mock.seen.map(({ body }) => body.includes('"reuse":true')),
      [false, true, true, false],
    );
  });
}
