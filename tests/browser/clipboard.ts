import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import type { Control } from '../../dashboard/src/api/types';
import { isChromium, lanHost } from './support/browsers';
import { eventually } from './support/eventually';
import { button, callAs, dialog, hasKeyboard, release, sees, takeControl, typedInto } from './support/pages';
import type { Rig } from './support/Rig';

const greeting = 'Grüße 你好';
/** Firefox has no such permissions, and lets a page read what its own site has written. */
const withClipboard = isChromium ? { permissions: ['clipboard-read', 'clipboard-write'] } : {};

/** Firefox refuses a read that a write overtakes, so a refusal means that the copy has yet to arrive. */
const clipboardOf = (page: Page) => page.evaluate(() => navigator.clipboard.readText().catch(() => null));

const copyArrives = (page: Page, text: string) =>
  eventually('the copy to arrive', async () => (await clipboardOf(page)) === text);

async function press(page: Page, ...chords: string[]) {
  for (const keys of chords) await page.keyboard.press(keys);
}

/** Leaves the picture, copies a text on the person's own computer, and comes back. */
async function copyOwn(page: Page, text: string) {
  await press(page, 'Shift+Escape');
  await page.evaluate((own) => navigator.clipboard.writeText(own), text);
  await page.locator('.key-catcher').focus();
}

export function clipboardTests(rig: Rig): void {
  async function inControl() {
    const desk = await rig.desk();
    const page = await rig.signedIn(desk.route, 'ada', withClipboard);
    await takeControl(page);
    await hasKeyboard(page);
    return { ...desk, page };
  }

  rig.test('text goes in and out exactly with the usual shortcuts, from whichever side is newer', async () => {
    const { page, editor, agent } = await inControl();
    await copyOwn(page, greeting);
    await press(page, 'Control+v', '!', 'Control+a', 'Control+c');
    await copyArrives(page, `${greeting}!`);

    // Each side copies what it has copied before.
    await copyOwn(page, greeting);
    await press(page, 'Control+c');
    await copyArrives(page, `${greeting}!`);
    await copyOwn(page, greeting);
    await press(page, 'End', 'Control+v', 'Enter', 'Control+Shift+V', 'Enter');
    assert.equal(await typedInto(page, editor), `${greeting}!${greeting}\n${greeting}\n`);
    assert.deepEqual(rig.server.filesContaining(greeting), []);

    // Text that was copied in the guest pastes there at once, whatever the person's clipboard holds.
    await press(page, 'a', 'b', 'Control+a', 'Control+x', 'Control+v', 'Control+v');
    assert.equal(await typedInto(page, editor), 'abab');
    await release(page);
    assert.equal((await agent.call<{ text: string }>('GET', '/clipboard')).text, '');
  });

  rig.test('a copy or a paste that is too long says so', async () => {
    const { page, route } = await inControl();
    const command = 'printf %160000s | tr " " x | xclip -quiet -selection clipboard';
    await callAs(page, 'POST', `${route}/exec`, { command, wait_s: 0 });
    await sees(page, 'Only the first 100,000 characters were copied');
    await copyArrives(page, 'x'.repeat(100_000));

    await copyOwn(page, 'y'.repeat(100_001));
    await press(page, 'Control+v');
    await sees(page, 'Nothing was pasted');
  });

  rig.test('the Paste and Copy buttons work on plain http', async () => {
    const { route, editor } = await rig.desk();
    const page = await rig.enter(await rig.tab({ baseURL: rig.server.url.replace('127.0.0.1', lanHost) }), route);
    assert.equal(await page.evaluate(() => isSecureContext), false);
    await takeControl(page);
    await button(page, 'Paste').click();
    await dialog(page).getByRole('textbox').fill(greeting);
    await button(dialog(page), 'Paste').click();
    assert.equal(await typedInto(page, editor), greeting);

    await button(page, 'Copy').click();
    await sees(page, 'Copied from the screen');
    await button(page, 'Paste').click();
    await dialog(page).getByRole('textbox').press('Control+v');
    assert.equal(await dialog(page).getByRole('textbox').inputValue(), greeting);
  });

  rig.test('typing in the Paste dialog counts as input, and its text outlasts the hold', async () => {
    const { page, route, agent } = await inControl();
    const endOfHold = async () => Date.parse((await agent.call<Control>('GET', '/control')).releases_at ?? '');
    await button(page, 'Paste').click();
    const before = await endOfHold();
    await eventually('the timer to be a step behind', () => Date.now() + 300_000 > before);
    await dialog(page).getByRole('textbox').press('x');
    await eventually('the timer to restart', async () => (await endOfHold()) > before);

    await callAs(page, 'DELETE', `${route}/control`);
    await sees(page, 'You no longer have control');
    assert.equal(await dialog(page).getByRole('textbox').inputValue(), 'x');
  });
}
