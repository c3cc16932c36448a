import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { it } from 'node:test';
import type * as Playwright from 'playwright-core';
import type * as Puppeteer from 'puppeteer-core';
import { StaleObservation, type Screen } from '../../../clients/typescript/src/index';
import type { Rig } from './Rig';

// The other groups share this bundle, and should not wait for these libraries to load.
const load = createRequire(resolve('dashboard/package.json'));
const playwright = () => (load('playwright-core') as typeof Playwright).chromium;
const puppeteer = () => load('puppeteer-core') as typeof Puppeteer;

/** A page whose button paints it in the colour. */
const pageFor = (colour: string) =>
  `data:text/html,<title>Paint</title><button onclick="document.bgColor = '${colour}'">Paint</button>`;

const middleOfPicture = `
import sys, PIL.Image
picture = PIL.Image.open(sys.stdin.buffer).convert("RGB")
print(*picture.getpixel((picture.width // 2, picture.height // 2)), end="")`;

async function awaitColour(screen: Screen, expected: string): Promise<void> {
  const deadline = Date.now() + 60_000;
  for (;;) {
    const { data } = await screen.image({ format: 'png', cursor: false });
    const colour = execFileSync('/usr/bin/python3', ['-c', middleOfPicture], { input: data, encoding: 'utf8' });
    if (colour === expected) return;
    assert.ok(Date.now() < deadline, `The screen shows ${colour}, and not ${expected}.`);
  }
}

async function withPlaywright(screen: Screen, work: (page: Playwright.Page) => Promise<void>): Promise<void> {
  const browser = await playwright().connectOverCDP((await screen.browser()).cdp_url, { timeout: 120_000 });
  const page = browser.contexts()[0]?.pages()[0];
  assert.ok(page, 'The browser has no tab.');
  page.setDefaultTimeout(120_000);
  await work(page).finally(() => browser.close());
}

/** Bundles the guide's program with the client's source, and returns its path. */
function buildGuide(folder: string): string {
  const program = join(folder, 'use_playwright.mjs');
  symlinkSync(resolve('dashboard/node_modules'), join(folder, 'node_modules'));
  execFileSync('dashboard/node_modules/.bin/esbuild', [
    'clients/examples/use_playwright.mts',
    ...['--bundle', '--platform=node', '--format=esm', '--log-level=warning', '--external:playwright-core'],
    ...['--alias:screenhost=./clients/typescript/src/index.ts', `--outfile=${program}`],
  ]);
  return program;
}

export function devToolsTests(rig: Rig): void {
  void it("Playwright drives the screen's browser, and only its input makes a screenshot stale", async () => {
    const screen = await rig.screen();
    async function makesStale(step: () => Promise<unknown>): Promise<boolean> {
      const { screenshot_id } = await screen.image();
      await step();
      try {
        await screen.move({ x: 600, y: 400, screenshot_id, screenshot: 'none' });
        return false;
      } catch (error) {
        if (error instanceof StaleObservation) return true;
        throw error;
      }
    }

    await withPlaywright(screen, async (page) => {
      const button = page.getByRole('button');
      assert.equal(await makesStale(() => page.goto(pageFor('lime'))), true);
      assert.equal(await makesStale(() => button.click()), true);
      await awaitColour(screen, '0 255 0');
      const read = async () => assert.deepEqual([await page.title(), await button.innerText()], ['Paint', 'Paint']);
      assert.equal(await makesStale(read), false);
      assert.equal(await makesStale(() => page.keyboard.press('Shift')), true);
    });
  });

  void it('Puppeteer drives the same tab', async () => {
    const screen = await rig.screen();
    const { cdp_url } = await screen.browser();
    const browser = await puppeteer().connect({ browserWSEndpoint: cdp_url, defaultViewport: null });
    try {
      const [page] = await browser.pages();
      assert.ok(page, 'The browser has no tab.');
      assert.equal(await page.title(), 'Paint');
      await page.goto(pageFor('blue'), { timeout: 120_000 });
      await page.click('button');
      await awaitColour(screen, '0 0 255');
    } finally {
      await browser.disconnect();
    }
  });

  void it("the guide's script is cut off by a take-over, connects again and finishes", async () => {
    const { id } = await rig.screen();
    const running = rig.launch(process.execPath, buildGuide(rig.folder), id);
    async function helpWhenAsked(): Promise<void> {
      assert.ok(running.child.stdout);
      for await (const line of createInterface(running.child.stdout)) {
        if (line.startsWith('Please take control')) await rig.asPerson('POST', `/screens/${id}/control`);
        if (!line.startsWith('Cut off')) continue;
        await rig.asPerson('POST', `/screens/${id}/type`, { text: '4711', screenshot: 'none' });
        await rig.asPerson('DELETE', `/screens/${id}/control`);
      }
    }
    const [{ stdout }] = await Promise.all([running, helpWhenAsked()]).finally(() => running.child.kill());

    const shown = /^```text\n(.*?)^```/ms.exec(readFileSync('docs/guides/use-playwright.md', 'utf8'))?.[1] ?? '';
    const withoutLink = (output: string) => output.replace(/http:\S+/g, '');
    assert.equal(withoutLink(stdout), withoutLink(shown));
  });
}
