import assert from 'node:assert/strict';
import { it } from 'node:test';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import type { Operation, Page as List, Screen } from '../../../dashboard/src/api/types';
import { isSaving } from '../../../dashboard/src/screens/states';
import { Agent } from './Agent';
import { launchBrowser } from './browsers';
import { Editor } from './Editor';
import { eventually, patienceMs } from './eventually';
import { signIn } from './pages';
import { Server } from './Server';

export const password = 'correct horse battery staple';
export const screenName = 'browser-test';

// Browsers log each refused or failed request, and noVNC each lost connection. Both remark on plain http.
const expectedNoise =
  /^Failed to load resource|^WebSocket connection to|^Access to fetch at|^Firefox can’t establish|^Failed (when|while) conn|requires a secure context|origin was untrustworthy/;

/** What a group's tests share: one server, one browser and one screen. Each test has its own tabs. */
export class Rig {
  server!: Server;
  api!: Agent;
  private browser?: Browser;
  private openEditor?: Editor;
  private complaints: string[] = [];
  private cleanUps: (() => void)[] = [];
  /** By person. Checking a password is slow on purpose, so each signs in once. */
  private readonly cookies = new Map<string, string>();

  async start(): Promise<void> {
    this.server = new Server();
    const permissions = 'read,control,exec,power,network';
    const key = this.server.run(['key', 'create', '--name', 'robot', '--permissions', permissions]);
    this.api = new Agent(this.server, key);
    for (const name of ['ada', 'grace']) this.server.run(['user', 'create', name], `${password}\n`);
    await this.server.start();
    this.browser = await launchBrowser();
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

  afterTest(cleanUp: () => void): void {
    this.cleanUps.push(cleanUp);
  }

  /** A tab in a browser profile of its own. */
  async tab(options: BrowserContextOptions = {}): Promise<Page> {
    assert.ok(this.browser);
    const context = await this.browser.newContext({ baseURL: this.server.url, reducedMotion: 'reduce', ...options });
    context.setDefaultTimeout(patienceMs);
    const complain = (text: string) => expectedNoise.test(text) || this.complaints.push(text);
    context.on('weberror', (error) => complain(String(error.error())));
    context.on('console', (message) => message.type() === 'error' && complain(message.text()));
    return context.newPage();
  }

  async signedIn(route: string, name = 'ada', options?: BrowserContextOptions): Promise<Page> {
    return this.open(await this.tab(options), route, name);
  }

  /** Opens a page with the session that all of this person's tests share. */
  async open(page: Page, route: string, name = 'ada'): Promise<Page> {
    const [cookieName = '', value = ''] = (await this.cookieOf(name)).split('=');
    await page
      .context()
      .addCookies([{ name: cookieName, value, domain: '127.0.0.1', path: '/', httpOnly: true, sameSite: 'Strict' }]);
    await page.goto(`/#${route}`);
    await page.getByRole('button', { name: 'Sign out' }).waitFor();
    return page;
  }

  /** Opens a page by signing in, with a session of its own. */
  async enter(page: Page, route: string, name = 'ada'): Promise<Page> {
    await page.goto(`/#${route}`);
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

  /** The shared screen. Unless a test has made it, it comes from the boot save at its first use. */
  async screen(): Promise<Screen> {
    const find = async () => (await this.screens()).find(({ name }) => name === screenName);
    if (!(await find()))
      await this.api.finish(await this.api.call<Operation>('POST', '/screens', { name: screenName }));
    const screen = await find();
    assert.equal(screen?.state, 'running');
    return screen;
  }

  /** The shared screen, with an editor open on it. */
  async desk(): Promise<{ route: string; agent: Agent; editor: Editor }> {
    const screen = await this.screen();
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

  private async cookieOf(name: string): Promise<string> {
    const cookie =
      this.cookies.get(name) ??
      (await this.send('POST', '/session', {}, { name, password })).headers.get('Set-Cookie')?.split(';')[0];
    assert.ok(cookie, `${name} cannot sign in`);
    this.cookies.set(name, cookie);
    return cookie;
  }

  private send(method: string, path: string, headers: Record<string, string>, body?: object) {
    return fetch(`${this.server.url}/v1${path}`, {
      method,
      headers: { Origin: this.server.url, 'Content-Type': 'application/json', Connection: 'close', ...headers },
      body: body && JSON.stringify(body),
    });
  }

  /** A hold outlives its tab, and would fail every later test. */
  private async tidyUp() {
    for (const context of this.browser?.contexts() ?? []) await context.close();
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp();
    await this.server.start();
    for (const { id, control } of await this.screens()) {
      if (control.held_by)
        await this.send('DELETE', `/screens/${id}/control`, { Cookie: await this.cookieOf(control.held_by.name) });
    }
  }
}
