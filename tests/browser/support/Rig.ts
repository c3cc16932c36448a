import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { it } from 'node:test';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import type { Operation, Page as List, Screen } from '../../../dashboard/src/api/types';
import { isSaving } from '../../../dashboard/src/screens/states';
import { Agent } from './Agent';
import { Editor } from './Editor';
import { eventually, patienceMs } from './eventually';
import { signIn } from './pages';
import { Server } from './Server';
import { visit } from './visit';

export const password = 'correct horse battery staple';
export const screenName = 'browser-test';
/** Chromium takes this name for loopback, but not for a secure origin: it stands for a LAN address. */
export const lanHost = 'screenhost.test';

// Chromium logs each refused or failed request, and noVNC each lost connection. Both remark on plain http.
const expectedNoise =
  /^Failed to load resource|^WebSocket connection to|^Failed (when|while) conn|requires a secure context|origin was untrustworthy/;

/** What the tests share: one server, one Chromium and one screen. Each test has its own tabs. */
export class Rig {
  readonly server = new Server();
  readonly api = new Agent(
    this.server,
    this.server.run(['key', 'create', '--name', 'robot', '--permissions', 'read,control,exec,power']),
  );
  private browser?: Browser;
  private openEditor?: Editor;
  private complaints: string[] = [];

  async start(): Promise<void> {
    for (const name of ['ada', 'grace']) this.server.run(['user', 'create', name], `${password}\n`);
    await this.server.start();
    this.browser = await chromium.launch({
      executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
      args: ['--disable-gpu', '--disable-quic', '--no-proxy-server', `--host-resolver-rules=MAP ${lanHost} 127.0.0.1`],
    });
  }

  async stop(): Promise<void> {
    try {
      await this.browser?.close();
      await this.server.start();
      await this.deleteScreens();
    } finally {
      await this.server.stop();
    }
    this.server.removeState();
  }

  /** A test also fails on any error in a page's console, which is where a CSP violation shows. */
  test(name: string, body: () => Promise<void>): void {
    void it(name, async () => {
      this.complaints = [];
      try {
        await body();
        assert.deepEqual(this.complaints, []);
      } catch (error) {
        await this.photograph(name);
        throw error;
      } finally {
        await this.tidyUp();
      }
    });
  }

  /** A tab in a browser profile of its own. */
  async tab(options: BrowserContextOptions = {}): Promise<Page> {
    assert.ok(this.browser);
    const context = await this.browser.newContext({ baseURL: this.server.url, reducedMotion: 'reduce', ...options });
    context.setDefaultTimeout(patienceMs);
    context.on('weberror', (error) => this.complaints.push(String(error.error())));
    context.on('console', (message) => {
      if (message.type() === 'error' && !expectedNoise.test(message.text())) this.complaints.push(message.text());
    });
    return context.newPage();
  }

  async signedIn(route: string, name = 'ada', options?: BrowserContextOptions): Promise<Page> {
    return this.enter(await this.tab(options), route, name);
  }

  async enter(page: Page, route: string, name = 'ada'): Promise<Page> {
    await visit(page, `/#${route}`);
    await signIn(page, name, password);
    await page.getByRole('button', { name: 'Sign out' }).waitFor();
    return page;
  }

  async screens(): Promise<Screen[]> {
    return (await this.api.call<List<Screen>>('GET', '/screens')).data;
  }

  async deleteScreens({ except }: { except?: string } = {}): Promise<void> {
    // A screen that is being saved cannot be deleted.
    await eventually('saving to end', async () => !(await this.screens()).some(isSaving));
    for (const { id, name } of await this.screens()) {
      if (name === except) continue;
      await this.api.finish(await this.api.call<Operation>('DELETE', `/screens/${id}`));
    }
  }

  /** The screen that the first tests make, with an editor open on it. */
  async desk(): Promise<{ route: string; agent: Agent; editor: Editor }> {
    const [screen] = await this.screens();
    assert.equal(screen?.state, 'running');
    const agent = this.api.on(screen.id);
    await agent.look();
    this.openEditor ??= await Editor.open(agent);
    return { route: `/screens/${screen.id}`, agent, editor: this.openEditor };
  }

  private async photograph(name: string) {
    const pages = this.browser?.contexts().flatMap((context) => context.pages()) ?? [];
    for (const [index, page] of pages.entries()) {
      await page.screenshot({ path: `build/browser_tests/${name.replace(/\W+/g, '-')}-${index}.png` });
    }
  }

  /** A hold outlives its tab, and would fail every later test. */
  private async tidyUp() {
    await this.server.start();
    const held = (await this.screens()).filter((screen) => screen.control.held);
    for (const context of this.browser?.contexts() ?? []) {
      for (const { id } of held) {
        for (const page of context.pages()) {
          await page.evaluate(
            (path) => fetch(path, { method: 'DELETE' }).catch(() => null),
            `/v1/screens/${id}/control`,
          );
        }
      }
      await context.close();
    }
  }
}
