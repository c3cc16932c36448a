// How the client passes a turn on. tests/rules/turns_test.cpp tests what the server does with it.
import assert from 'node:assert/strict';
import { error, refuse, reply, screenPath, test } from './mock';

const items = [{ id: 'a' }, { id: 'b' }, { id: 'c' }];
const at = (index: number) => ({ index, key: 'k', failures: [] });
const answered = (results: string[], next: object | null = null) => ({ results, next });

function unconfirmed(results: string[], next: object) {
  const refusal = error('INVALID_ARGUMENT', { details: { field: 'confirmed', problem: 'required' } });
  return reply({ error: refusal, results, next }, 400);
}

export function toolTests(): void {
  test('the turn is sent again until it has ended', async (mock, screen) => {
    mock.answer(answered(['A', 'B'], at(2)), answered(['C']));
    assert.deepEqual(await screen.tools('anthropic', items.values(), { size: 'full' }), ['A', 'B', 'C']);
    assert.deepEqual(
      mock.seen.map(({ path, query }) => [path, query]),
      Array(2).fill([`${screenPath}/turn`, { size: 'full' }]),
    );
    assert.deepEqual(
      mock.bodies(),
      [null, at(2)].map((next) => ({ vendor: 'anthropic', items, next })),
    );
  });

  test('items with what JSON cannot hold are sent', async (mock, screen) => {
    const plain = { values: [1, 0.5, true, null, 'é😀'] };
    const odd = { signature: Buffer.from('ab'), parts: [{ count: 1n }, new Uint8Array(2)], text: '\ud83d' };
    mock.answer(answered([]));
    await screen.tools('gemini', [plain, odd, { image: 'A'.repeat(5 << 20) }]);
    const sent = [plain, { signature: {}, parts: [{ count: {} }, {}], text: {} }, { image: 'A'.repeat(250_000) }];
    assert.deepEqual(mock.bodies(), [{ vendor: 'gemini', items: sent, next: null }]);
  });

  test('a safety check needs a yes', async (mock, screen) => {
    for (const confirm of [undefined, () => Promise.resolve(false), () => 'no' as unknown as boolean]) {
      mock.answer(unconfirmed(['A'], at(1)));
      await assert.rejects(screen.tools('openai', items, { confirm }), {
        name: 'ConfirmationRequired',
        results: ['A'],
      });
    }
  });

  test('a yes counts for one request', async (mock, screen) => {
    mock.answer(unconfirmed(['A'], at(1)), answered(['B'], at(2)), answered(['C']));
    const results = await screen.tools('openai', items, { confirm: (call) => Promise.resolve(call === items[1]) });
    assert.deepEqual(results, ['A', 'B', 'C']);
    assert.deepEqual(
      mock.seen.map(({ query }) => query),
      [{}, { confirmed: 'true' }, {}],
    );
    assert.deepEqual(mock.bodies()[1], { vendor: 'openai', items, next: at(1) });
  });

  test('each safety check needs its own yes', async (mock, screen) => {
    mock.answer(unconfirmed([], at(0)), unconfirmed(['A'], at(1)));
    const turn = screen.tools('openai', items, { confirm: (call) => call === items[0] });
    await assert.rejects(turn, { name: 'ConfirmationRequired', results: ['A'] });
  });

  test('an error keeps the earlier answers', async (mock, screen) => {
    mock.answer(answered(['A'], at(1)), reply({ error: error('CONTROL_HELD'), ...answered(['B'], at(2)) }, 409));
    const turn = screen.tools('openai', items, { confirm: () => true });
    await assert.rejects(turn, { name: 'ControlHeld', results: ['A', 'B'] });
  });

  test('an error with no results of its own keeps them too', async (mock, screen) => {
    for (const failure of [refuse('UNAUTHENTICATED'), reply('Bad gateway', 502)]) {
      mock.answer(answered(['A'], at(1)), failure);
      await assert.rejects(screen.tools('openai', items), { results: ['A'] });
    }
  });

  test('an empty turn or a wrong argument sends nothing', async (mock, screen) => {
    assert.deepEqual(await screen.tools('gemini', undefined), []);
    await assert.rejects(screen.tools('anthropic', items[0] as never), TypeError);
    await assert.rejects(screen.tools('claude' as never, []), TypeError);
    assert.deepEqual(mock.seen, []);
  });
}
