import assert from 'node:assert/strict';
import type { CDPSession } from 'playwright-core';
import { eventually } from './support/eventually';
import { button, canvas, hasKeyboard, recordSockets, showsEditor, takeControl, typedInto } from './support/pages';
import type { Rig } from './support/Rig';

const phone = { viewport: { width: 390, height: 760 }, isMobile: true, hasTouch: true };

const compose = (browser: CDPSession, text: string) =>
  browser.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });

/** Touches and input methods, which need Chromium's own protocol. */
export function phoneTests(rig: Rig): void {
  rig.test('an input method’s draft stays out of the guest', async () => {
    const { route, editor } = await rig.desk();
    const page = await rig.signedIn(route);
    await takeControl(page);
    await hasKeyboard(page);
    const browser = await page.context().newCDPSession(page);
    await compose(browser, 'nihao');
    await browser.send('Input.insertText', { text: '你好' });
    assert.equal(await typedInto(page, editor), '你好');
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
    for (const text of ['c', 'cof', 'cod']) await compose(browser, text);
    await page.keyboard.insertText('code');
    await button(page, 'Left').tap();
    await page.keyboard.insertText('42');
    assert.equal(await typedInto(page, editor), 'cod42e');
  });

  rig.test('each tap and each word lands where it was meant', async () => {
    const { route, editor } = await rig.desk();
    const page = await rig.tab(phone);
    const sockets = await recordSockets(page);
    await rig.open(page, route);
    await takeControl(page);
    await showsEditor(canvas(page), 'empty');
    const box = await canvas(page).boundingBox();
    assert.ok(box);

    // Two fields, and then a double tap on the second by a finger that is not exact.
    const start = Date.now();
    for (const [afterMs, down] of [
      [0, 100],
      [700, 115],
      [900, 120],
    ] as const) {
      await page.clock.setFixedTime(start + afterMs);
      await page.touchscreen.tap(box.x + 100, box.y + down);
    }
    const clicks = async () => (await sockets.sent()).filter((message) => message.startsWith('0501'));
    await eventually('three clicks', async () => (await clicks()).length === 3);
    const [first, second, third] = await clicks();
    assert.notEqual(second, first);
    assert.equal(third, second);

    // A word that was still being composed would be replaced by the next text.
    await button(page, 'Keyboard').tap();
    await compose(await page.context().newCDPSession(page), 'first');
    await page.touchscreen.tap(box.x + 300, box.y + 150);
    await page.keyboard.insertText(' second');
    assert.equal(await typedInto(page, editor), 'first second');
  });
}
