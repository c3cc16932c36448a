import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { eventually } from './support/eventually';
import {
  button,
  canvas,
  dialog,
  hasKeyboard,
  release,
  sees,
  showsEditor,
  takeControl,
  typedInto,
} from './support/pages';
import { lanHost, type Rig } from './support/Rig';

const greeting = 'Grüße 你好';
const withClipboard = { permissions: ['clipboard-read', 'clipboard-write'] };
const phone = { viewport: { width: 390, height: 760 }, isMobile: true, hasTouch: true };

const localClipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());

/** Playwright's keyboard is a US one, so other layouts' events are made by hand. */
async function sendKeys(page: Page, events: [type: 'keydown' | 'keyup', init: Record<string, string | boolean>][]) {
  await page.locator(':focus').evaluate((field, all) => {
    for (const [type, init] of all) field.dispatchEvent(new KeyboardEvent(type, init));
  }, events);
}

export function keyboardTests(rig: Rig): void {
  rig.test('text goes in and out exactly with the usual shortcuts', async () => {
    const { route, editor } = await rig.desk();
    const page = await rig.signedIn(route, 'ada', withClipboard);
    await takeControl(page);
    await hasKeyboard(page);
    await page.evaluate((text) => navigator.clipboard.writeText(text), greeting);
    await page.keyboard.press('Control+v');
    await page.keyboard.type('!');
    await page.keyboard.press('Control+a');
    await page.keyboard.press('Control+c');
    await eventually('the copy to arrive', async () => (await localClipboard(page)) === `${greeting}!`);
    assert.equal(await typedInto(page, editor), `${greeting}!`);
    assert.deepEqual(rig.server.filesContaining(greeting), []);

    // Text that was copied in the guest pastes there at once, whatever the person's clipboard holds.
    await page.keyboard.type('ab');
    for (const keys of ['Control+a', 'Control+x', 'Control+v', 'Control+v']) await page.keyboard.press(keys);
    assert.equal(await typedInto(page, editor), 'abab');
  });

  rig.test('the Paste and Copy buttons work on plain http', async () => {
    const { route, editor } = await rig.desk();
    const page = await rig.signedIn(route, 'ada', { baseURL: rig.server.url.replace('127.0.0.1', lanHost) });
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

  rig.test('AltGr, Shift on another layout and an input method type exactly', async () => {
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
    const browser = await page.context().newCDPSession(page);
    await browser.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 });
    await browser.send('Input.insertText', { text: '你好' });
    assert.equal(await typedInto(page, editor), '@/ß你好');
  });

  rig.test('a modifier does not stick when the person leaves the tab', async () => {
    const { route, agent, editor } = await rig.desk();
    const page = await rig.tab();
    const sent: string[] = [];
    page.on('websocket', (socket) => socket.on('framesent', ({ payload }) => sent.push(payload.toString('hex'))));
    await rig.enter(page, route);
    await takeControl(page);
    await hasKeyboard(page);
    await page.keyboard.down('Control');
    // Playwright keeps every tab focused, so this stands for what the browser says on a switch.
    await page.evaluate(() => dispatchEvent(new Event('blur')));
    await eventually('RFB’s key-up for Ctrl', () => sent.includes('040000000000ffe3'));

    await release(page);
    await agent.look();
    await agent.call('POST', '/actions', { actions: ['w', 'a', 's', 'F12'].map((keys) => ({ type: 'key', keys })) });
    assert.equal(await editor.nextReport(), 'was');
  });

  rig.test('a phone can zoom, and type with its own keyboard and the extra keys', async () => {
    const { route, editor } = await rig.desk();
    const page = await rig.signedIn(route, 'ada', phone);
    const browser = await page.context().newCDPSession(page);
    await takeControl(page);
    await showsEditor(canvas(page), 'empty');

    const box = await canvas(page).boundingBox();
    assert.ok(box);
    const fingers = (apart: number) => [-apart, apart].map((dx) => ({ x: 195 + dx, y: box.y + box.height / 2 }));
    await browser.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: fingers(30) });
    for (const apart of [60, 90, 120])
      await browser.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: fingers(apart) });
    await browser.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await eventually(
      'the picture to grow',
      async () => ((await canvas(page).boundingBox())?.width ?? 0) > 3 * box.width,
    );

    await button(page, 'Keyboard').tap();
    await page.keyboard.insertText('wrong');
    await button(page, 'Ctrl').tap();
    await page.keyboard.insertText('a');
    // Android composes a word, and may change what it has already shown.
    for (const text of ['c', 'cof', 'cod'])
      await browser.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
    await page.keyboard.insertText('code');
    await button(page, 'Left').tap();
    await page.keyboard.insertText('42');
    assert.equal(await typedInto(page, editor), 'cod42e');
  });
}
