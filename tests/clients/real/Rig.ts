import assert from 'node:assert/strict';
import { execFile, type PromiseWithChild } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client, type Screen } from '../../../clients/typescript/src/index';
import { Server } from '../../browser/support/Server';

const person = { name: 'ada', password: 'correct horse battery staple' };

/** What the real tests share: one server, one screen, and a folder outside the checkout. */
export class Rig {
  readonly folder = mkdtempSync(join(tmpdir(), 'screenhost-test-'));
  private readonly server: Server;
  readonly key: string;
  private shared?: Promise<Screen>;

  /** With `browserOpen`, the screen starts from the shared template in which Chromium runs. */
  constructor(private readonly options = { browserOpen: false }) {
    this.server = new Server({ template: options.browserOpen });
    const permissions = 'read,control,exec,power,network';
    this.key = this.server.run(['key', 'create', '--name', 'robot', '--permissions', permissions]);
  }

  get url(): string {
    return this.server.url;
  }

  get client(): Client {
    return new Client({ url: this.url, key: this.key });
  }

  async start(): Promise<void> {
    this.server.run(['user', 'create', person.name], `${person.password}\n`);
    await this.server.start();
  }

  async stop(): Promise<void> {
    try {
      for await (const { id, control } of this.client.screens()) {
        if (control.held) await this.asPerson('DELETE', `/screens/${id}/control`);
        await (await this.client.screen(id)).delete();
      }
    } finally {
      await this.server.stop();
      rmSync(this.folder, { recursive: true });
    }
    this.server.removeState();
  }

  screen(): Promise<Screen> {
    return (this.shared ??= this.createScreen());
  }

  private async createScreen(): Promise<Screen> {
    if (!this.options.browserOpen) return this.client.create({ kind: 'disposable' });
    const { value: template } = await this.client.templates().next();
    assert.ok(template, 'The shared template is missing');
    return this.client.create({ kind: 'disposable', template_id: template.id });
  }

  /** Starts a program in the folder, as a user would who has pasted the server's settings. */
  launch(program: string, ...args: string[]): PromiseWithChild<{ stdout: string }> {
    const settings = { SCREENHOST_URL: this.url, SCREENHOST_KEY: this.key };
    const env = { PATH: process.env.PATH, HOME: this.folder, PYTHONPATH: join(this.folder, 'python'), ...settings };
    return promisify(execFile)(program, args, { cwd: this.folder, env });
  }

  /** Returns the program's output. */
  async run(program: string, ...args: string[]): Promise<string> {
    return (await this.launch(program, ...args)).stdout;
  }

  async asPerson(method: string, path: string, body?: object): Promise<void> {
    const headers = { Origin: this.url, 'Content-Type': 'application/json' };
    const session = await fetch(`${this.url}/v1/session`, { method: 'POST', headers, body: JSON.stringify(person) });
    assert.ok(session.ok, await session.text());
    const cookie = session.headers.get('Set-Cookie')?.split(';')[0] ?? '';
    const request = { method, headers: { ...headers, cookie }, body: JSON.stringify(body) };
    const response = await fetch(`${this.url}/v1${path}`, request);
    assert.ok(response.ok, await response.text());
  }
}
