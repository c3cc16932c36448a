// What a person does and sees in the dashboard's terminal.
import type { Locator, Page } from 'playwright-core';
import { eventually } from './eventually';

const rows = (page: Page): Locator => page.locator('.xterm-rows:visible > div');

export const terminalText = async (page: Page): Promise<string> =>
  (await rows(page).allTextContents()).map((row) => row.replaceAll('\u00a0', ' ').trimEnd()).join('\n');

export const terminalRows = (page: Page): Promise<number> => rows(page).count();

export const shows = (page: Page, text: RegExp): Promise<void> =>
  eventually(`the terminal to show ${String(text)}`, async () => text.test(await terminalText(page)));

/** Waits until the terminal is attached and has the keyboard, and its shell waits for a command. */
export async function atPrompt(page: Page): Promise<void> {
  await page.locator('.terminal-view[data-state=open] textarea:focus').waitFor({ state: 'attached' });
  await shows(page, /\$\n*$/);
}

export async function enter(page: Page, line: string): Promise<void> {
  await page.keyboard.insertText(line);
  await page.keyboard.press('Enter');
}
