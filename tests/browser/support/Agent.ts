import assert from 'node:assert/strict';
import type { ErrorBody, Exec, Operation } from '../../../dashboard/src/api/types';
import type { Server } from './Server';

/** A caller with an API key. Paths are relative to `base`. */
export class Agent {
  constructor(
    private readonly server: Server,
    private readonly key: string,
    private readonly base = '',
    private readonly headers: Record<string, string> = {},
  ) {}

  on(screenId: string): Agent {
    return new Agent(this.server, this.key, `/screens/${screenId}`);
  }

  inRun(run: string): Agent {
    return new Agent(this.server, this.key, this.base, { 'Kubi-Run': run });
  }

  /** `ok`, or the error's code. */
  async outcome(method: string, path: string, body?: object): Promise<string> {
    const response = await this.send(method, path, body);
    const { error } = (await response.json()) as { error?: ErrorBody };
    return response.ok ? 'ok' : (error?.code ?? response.statusText);
  }

  async call<T>(method: string, path: string, body?: object): Promise<T> {
    const response = await this.send(method, path, body);
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${text}`);
    return JSON.parse(text) as T;
  }

  /** Runs a command that must succeed, and returns its output. */
  async shell(command: string, stdin?: string): Promise<string> {
    const exec = await this.call<Exec>('POST', '/exec', { command, stdin });
    assert.equal(exec.exit_code, 0, exec.stderr);
    return exec.stdout;
  }

  /** Returns the screenshot's id. */
  async look(): Promise<string> {
    return (await this.call<{ screenshot_id: string }>('GET', '/screenshot')).screenshot_id;
  }

  async finish(operation: Operation): Promise<void> {
    while (!operation.done_at) operation = await this.call('GET', `/operations/${operation.id}?wait_s=25`);
    assert.equal(operation.error, null);
  }

  private send(method: string, path: string, body?: object): Promise<Response> {
    return fetch(`${this.server.url}/v1${this.base}${path}`, {
      method,
      // A kept connection would fail the first call after a restart of the server.
      headers: {
        Authorization: `Bearer ${this.key}`,
        'Content-Type': 'application/json',
        Connection: 'close',
        ...this.headers,
      },
      body: body && JSON.stringify(body),
    });
  }
}
