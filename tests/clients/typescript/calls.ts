import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { inspect } from 'node:util';
import {
  ActionFailed,
  Client,
  ControlHeld,
  ScreenhostError,
  StaleObservation,
} from '../../../clients/typescript/src/index';
import { all, completed, done, error, refuse, reply, test } from './mock';

interface Route {
  method: string;
  on_screen: boolean;
  arguments: unknown[];
  verb: string;
  path: string;
}

type Method = (...values: unknown[]) => Promise<unknown> | AsyncIterable<unknown>;

export function callTests(): void {
  test('each method calls its route', async (mock, screen, client) => {
    const listed = execFileSync('/usr/bin/python3', ['-B', '-m', 'tests.clients.python.routes'], { encoding: 'utf8' });
    const routes = JSON.parse(listed) as Route[];
    for (const route of routes) {
      const owner = route.on_screen ? screen : client;
      const name = route.method.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
      const result = (Reflect.get(owner, name) as Method).apply(owner, route.arguments);
      await assert.rejects(result instanceof Promise ? result : all(result), { code: 'UNEXPECTED_CALL' });
    }
    assert.deepEqual(
      mock.calls(),
      routes.map(({ verb, path }) => `${verb} ${path}`),
    );
  });

  test('settings come from the environment, however they were pasted', async (mock) => {
    for (const ending of ['', '/', '/v1', '/v1/\n']) {
      Object.assign(process.env, { SCREENHOST_URL: ` ${mock.url}${ending}`, SCREENHOST_KEY: ' k\n' });
      mock.answer({});
      await new Client({ run: 'job' }).me();
      const last = mock.seen.at(-1);
      assert.deepEqual(
        [last?.path, last?.headers.authorization, last?.headers['kubi-run']],
        ['/v1/me', 'Bearer k', 'job'],
      );
    }
  });

  test('bad settings name their variable, and a logged client hides its key', (mock) => {
    assert.throws(() => new Client({ url: mock.url, key: ' ' }), /SCREENHOST_KEY/);
    assert.throws(() => new Client({ url: mock.url.slice('http://'.length), key: 'key' }), /SCREENHOST_URL/);
    assert.doesNotMatch(inspect(new Client({ url: mock.url, key: 'hush' }), { depth: null }), /hush/);
    return Promise.resolve();
  });

  test('arguments become the query or the body', async (mock, screen) => {
    mock.answer({}, completed, {}, done);
    await screen.tree({ query: 'a+b &東', max_elements: 5, window: undefined });
    await screen.click({ x: 0, y: 2, guard: false });
    await screen.update({ ends_at: null });
    await screen.reset(null);
    assert.deepEqual(mock.seen[0]?.query, { query: 'a+b &東', max_elements: '5' });
    assert.deepEqual(mock.bodies(), ['', { x: 0, y: 2, guard: false }, { ends_at: null }, { snapshot_id: null }]);
  });

  test('browser waits for a cold browser', async (mock, screen) => {
    const starting = reply({ error: error('SCREEN_UNAVAILABLE', { retryable: true, retry_after: 0 }) }, 503);
    mock.answer(starting, starting, { cdp_url: 'ws://it' });
    assert.equal((await screen.browser()).cdp_url, 'ws://it');
  });

  test('calls share one connection', async (mock, screen, client) => {
    mock.answer({}, refuse('NOT_FOUND'), 'text', {});
    await client.me();
    await assert.rejects(client.me());
    await all(screen.streamFile('a'));
    await client.me();
    assert.equal(new Set(mock.seen.map(({ port }) => port)).size, 1);
  });

  test('a list fetches each page when it is needed', async (mock, _screen, client) => {
    mock.answer({ data: [1, 2], next: 'c' }, { data: [3], next: null });
    const screens = client.screens({ state: 'running' });
    assert.deepEqual([(await screens.next()).value, (await screens.next()).value, mock.seen.length], [1, 2, 1]);
    assert.deepEqual(await all(screens), [3]);
    assert.deepEqual(mock.seen[1]?.query, { state: 'running', limit: '100', after: 'c' });
  });

  test('errors are typed, and keep their fields', async (mock, screen) => {
    const kinds = { CONTROL_HELD: ControlHeld, STALE_OBSERVATION: StaleObservation, NEW: ScreenhostError };
    for (const [code, kind] of Object.entries(kinds)) {
      mock.answer(refuse(code, { details: { a: 1 }, retry_after: 7 }));
      const fields = {
        code,
        status: 409,
        outcome: 'not_applied',
        details: { a: 1 },
        requestId: 'req_1',
        retryAfter: 7,
      };
      await assert.rejects(screen.press('enter'), { constructor: kind, ...fields });
    }
  });

  test("another server's reply is an error", async (mock, _screen, client) => {
    for (const answer of [reply('<html>', 502), reply({ error: 'no' }, 404), reply('<html>')]) {
      mock.answer(answer);
      await assert.rejects(client.me(), { code: 'BAD_REPLY' });
    }
  });

  test('a partial batch throws, with its reply', async (mock, screen) => {
    for (const [code, kind] of Object.entries({ ELEMENT_GONE: ActionFailed, CONTROL_HELD: ControlHeld })) {
      const failed = { status: 'failed', error: error(code, { retryable: true }) };
      const partial = { status: 'partial', results: [{ status: 'ok' }, failed] };
      mock.answer(partial);
      const fields = { code, outcome: 'unknown', retryable: false, reply: partial };
      await assert.rejects(screen.act([{ type: 'cursor_position' }]), { constructor: kind, ...fields });
    }
  });
}
