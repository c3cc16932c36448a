// What a person does and sees on the pages.
import assert from 'node:assert/strict';
import type { Locator, Page } from 'playwright-core';
import type { Editor } from './Editor';
import { eventually } from './eventually';

export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole('button', { name, exact: true });
export const dialog = (page: Page): Locator => page.getByRole('dialog');
export const sees = (within: Page | Locator, text: string | RegExp): Promise<void> =>
  within.getByText(text).first().waitFor();
export const canvas = (page: Page): Locator => page.locator('.surface > div:not([hidden]) canvas');

export async function choose(page: Page, screenName: string, action: string): Promise<void> {
  await button(page, `Actions for ${screenName}`).click();
  await page.getByRole('menuitem', { name: action, exact: true }).click();
}

export async function signIn(page: Page, name: string, password: string): Promise<void> {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Password').fill(password);
  await button(page, 'Sign in').click();
}

export const hasControl = (page: Page): Promise<void> => button(page, 'Ctrl+Alt+Del').waitFor();

export async function hasKeyboard(page: Page): Promise<void> {
  // In Firefox, only one of a test's windows has the focus.
  await page.bringToFront();
  await page.locator('.key-catcher:focus').waitFor();
}

export async function takeControl(page: Page): Promise<void> {
  await button(page, 'Take control').click();
  await button(dialog(page), 'Take control').click();
  await hasControl(page);
}

export async function release(page: Page): Promise<void> {
  await button(page, 'Release').click();
  await button(page, 'Take control').waitFor();
}

/** Calls the API with the tab's session. */
export async function callAs(page: Page, method: string, path: string, body?: object): Promise<void> {
  const init = { method, headers: { 'Content-Type': 'application/json' }, body: body && JSON.stringify(body) };
  const failure = await page.evaluate(
    async ([url, options]) => {
      const response = await fetch(url, options);
      return response.ok ? null : response.text();
    },
    [`/v1${path}`, init] as const,
  );
  assert.equal(failure, null);
}

interface SocketRecord {
  sockets: Set<WebSocket>;
  sent: string[];
}
type Recording = typeof globalThis & { socketRecord: SocketRecord };

/** Follows the WebSockets of the pages that the tab loads from now on. RFB's messages are in hexadecimal. */
export async function recordSockets(page: Page): Promise<Record<'sent' | 'states', () => Promise<string[]>>> {
  await page.addInitScript(() => {
    const record: SocketRecord = ((globalThis as Recording).socketRecord = { sockets: new Set(), sent: [] });
    // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called with its socket.
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data: string | Uint8Array) {
      record.sockets.add(this);
      if (typeof data !== 'string')
        record.sent.push(Array.from(data, (byte) => byte.toString(16).padStart(2, '0')).join(''));
      send.call(this, data);
    };
  });
  return {
    sent: () => page.evaluate(() => (globalThis as Recording).socketRecord.sent),
    states: () =>
      page.evaluate(() =>
        [...(globalThis as Recording).socketRecord.sockets].map(({ readyState }) =>
          readyState === WebSocket.OPEN ? 'open' : 'closed',
        ),
      ),
  };
}

/** The editor's text, asked for through the live view. */
export async function typedInto(page: Page, editor: Editor): Promise<string> {
  await hasKeyboard(page);
  await page.keyboard.press('F12');
  return editor.nextReport();
}

/** Waits until a canvas shows the white editor, with or without text on its first line. */
export function showsEditor(picture: Locator, content: 'empty' | 'text'): Promise<void> {
  return eventually(`the picture to show the editor: ${content}`, async () => {
    const { paper, ink } = await picture.evaluate((element: HTMLCanvasElement) => {
      // The strip leaves out the text cursor of an empty editor.
      const pixels = element.getContext('2d')?.getImageData(20, 0, 200, 20).data ?? [];
      const reds = [...pixels].filter((_, index) => index % 4 === 0);
      return { paper: reds.filter((red) => red > 220).length, ink: reds.filter((red) => red < 140).length };
    });
    return paper > 2000 && ink > 0 === (content === 'text');
  });
}
