import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { Exec } from '../../../dashboard/src/api/types';
import type { Agent } from './Agent';
import { eventually } from './eventually';

/** web_app.py, running in the guest. */
export class WebApp {
  private constructor(
    private readonly agent: Agent,
    private readonly execId: string,
  ) {}

  static async start(agent: Agent): Promise<WebApp> {
    const stdin = readFileSync('tests/browser/support/web_app.py', 'utf8');
    const { id } = await agent.call<Exec>('POST', '/exec', { command: 'python3 -', stdin, wait_s: 0 });
    const app = new WebApp(agent, id);
    await eventually('the app to listen', async () => (await app.requests()) !== '');
    return app;
  }

  /** The heads of all the requests that it has had. */
  async requests(): Promise<string> {
    const exec = await this.agent.call<Exec>('GET', `/exec/${this.execId}?max_bytes=1048576`);
    assert.equal(exec.status, 'running', exec.stderr);
    return exec.stdout;
  }

  async change(what: 'title' | 'note', text: string): Promise<void> {
    await this.agent.shell(`curl -fsS --data-binary @- 127.0.0.1:8000/${what}`, text);
  }
}
