import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { eventually } from './support/eventually';
import { button, hasKeyboard, recordSockets, release, takeControl, typedInto } from './support/pages';
import type { Rig } from './support/Rig';

/** Playwright's keyboard is a US one, so other layouts' events are made by hand. */
async function sendKeys(page: Page, events: [type: 'keydown' | 'keyup', init: Record<string, string | boolean>][]) {
  await page.locator(':focus').evaluate((field, all) => {
    for (const [type, init] of all) field.dispatchEvent(new KeyboardEvent(type, init));
  }, events);
}

export function keyboardTests(rig: Rig): void {
  rig.test('AltGr, Shift on another layout and characters that have no key type exactly', async () => {
    const { route, editor } = await rig.desk();
    const page = await rig.signedIn(route);
    await takeControl(page);
    await hasKeyboard(page);
    // AltGr+Q on a German keyboard under Windows, which makes up a press of Ctrl.
    const altGr = { ctrlKey: true, altKey: true, modifierAltGraph: true };
    await sendKeys(page, [
      ['keydown', { key: 'Control', code: 'ControlLeft', ctrlKey: true }],
      ['keydown', { key: 'AltGraph', code: 'AltRight', ...altGr }],
      ['keydown', { key: '@', code: 'KeyQ', ...altGr }],
      ['keyup', { key: '@', code: 'KeyQ', ...altGr }],
      ['keyup', { key: 'Control', code: 'ControlLeft', modifierAltGraph: true }],
      ['keyup', { key: 'AltGraph', code: 'AltRight' }],
      ['keydown', { key: 'Shift', code: 'ShiftLeft', shiftKey: true }],
      ['keydown', { key: '/', code: 'Digit7', shiftKey: true }],
      ['keyup', { key: 'Shift', code: 'ShiftLeft' }],
      ['keyup', { key: '7', code: 'Digit7' }],
      ['keydown', { key: 'ß', code: 'Minus' }],
      ['keyup', { key: 'ß', code: 'Minus' }],
    ]);
    await page.keyboard.insertText('你好');
    assert.equal(await typedInto(page, editor), '@/ß你好');
  });

  rig.test('a modifier does not stick when the person leaves the tab', async () => {
    const { route, agent, editor } = await rig.desk();
    const page = await rig.tab();
    const sockets = await recordSockets(page);
    await rig.open(page, route);
    await takeControl(page);
    await hasKeyboard(page);
    await page.keyboard.down('Control');
    // Playwright keeps every tab focused, so this stands for what the browser says on a switch.
    await page.evaluate(() => dispatchEvent(new Event('blur')));
    await eventually('RFB’s key-up for Ctrl', async () => (await sockets.sent()).includes('040000000000ffe3'));

    await release(page);
    await agent.look();
    await agent.call('POST', '/actions', { actions: ['w', 'a', 's', 'F12'].map((keys) => ({ type: 'key', keys })) });
    assert.equal(await editor.nextReport(), 'was');
  });

  rig.test('the guest keeps the keys after Zoom and Full screen', async () => {
    const { route, editor } = await rig.desk();
    const page = await rig.signedIn(route);
    await takeControl(page);
    for (const name of ['Zoom in', 'Zoom out', 'Full screen', 'Leave full screen']) {
      await button(page, name).click();
      await page.keyboard.type('a ');
    }
    assert.equal(await typedInto(page, editor), 'a a a a ');
  });
}
