import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import type { Control } from '../../dashboard/src/api/types';
import { eventually } from './support/eventually';
import { Line } from './support/Line';
import {
  button,
  canvas,
  hasControl,
  hasKeyboard,
  recordSockets,
  sees,
  showsEditor,
  takeControl,
  typedInto,
} from './support/pages';
import type { Rig } from './support/Rig';

const liveBadge = (page: Page) => page.getByText('Live', { exact: true });

/** From here on, only the test moves the page's clock. */
async function stopClock(page: Page) {
  // pauseAt refuses a time that has passed, so the time of day stands still until the timers do.
  const now = await page.evaluate(() => Date.now());
  await page.clock.setFixedTime(now);
  await page.clock.pauseAt(now);
  await page.clock.setSystemTime(now);
}

export function connectionTests(rig: Rig): void {
  /** The tab has a clock that the test can move, and reaches the server through a line that it can stall. */
  function test(title: string, body: (page: Page, line: Line) => Promise<void>) {
    rig.test(title, async () => {
      const line = await Line.to(rig.server.url);
      rig.afterTest(() => line.close());
      const page = await rig.tab({ baseURL: line.url });
      await page.clock.install();
      await body(page, line);
    });
  }

  test('a picture whose bytes stop is not called live for more than 10 seconds, and comes back', async (page, line) => {
    const { route, agent, editor } = await rig.desk();
    await rig.open(page, route);
    await liveBadge(page).waitFor();
    await stopClock(page);
    line.stall();
    await page.clock.runFor(10_000);
    await sees(page, 'Reconnecting');
    await liveBadge(page).waitFor({ state: 'detached' });

    line.resume();
    await page.clock.resume();
    await liveBadge(page).waitFor();
    await agent.call('POST', '/type', { text: 'moving again' });
    await showsEditor(canvas(page), 'text');
    await agent.call('POST', '/press', { keys: 'F12' });
    assert.equal(await editor.nextReport(), 'moving again');
  });

  test('a link’s view says that its bytes have stopped, and resumes with them', async (page, line) => {
    const { agent } = await rig.desk();
    const { url } = await agent.call<{ url: string }>('POST', '/viewer', {});
    await page.goto(url.replace(rig.server.url, line.url));
    await button(page, 'Watch').press('Enter');
    await showsEditor(canvas(page), 'empty');
    await stopClock(page);
    line.stall();
    await page.clock.runFor(10_000);
    await sees(page, 'The connection has stopped answering');
    await liveBadge(page).waitFor({ state: 'detached' });
    line.resume();
    await liveBadge(page).waitFor();
  });

  test('Release waits for keys that are still on their way, and says so', async (page, line) => {
    const { route, agent, editor } = await rig.desk();
    await rig.open(page, route);
    await takeControl(page);
    await hasKeyboard(page);
    await stopClock(page);
    line.stall();
    await page.keyboard.type('last 言葉');
    await page.keyboard.press('F12');
    await button(page, 'Release').click();
    await button(page, 'Releasing…').waitFor();
    await sees(page, 'Waiting for your last input');
    assert.equal((await agent.call<Control>('GET', '/control')).held, true);

    line.resume();
    await page.clock.resume();
    await button(page, 'Take control').waitFor();
    assert.equal(await editor.nextReport(), 'last 言葉');
  });

  test('a view is renewed before its hour is over, with no gap for a key to fall in', async (page) => {
    const { route, editor } = await rig.desk();
    const sockets = await recordSockets(page);
    await rig.open(page, route);
    await takeControl(page);
    await hasKeyboard(page);
    await page.clock.fastForward('59:00');
    await page.keyboard.type('before ');
    await eventually('the first view to close', async () => (await sockets.states()).join() === 'closed,open');
    await page.keyboard.type('after');
    assert.equal(await typedInto(page, editor), 'before after');
  });

  rig.test('a 30 second outage shows, and the page recovers with control and no stuck key', async () => {
    const { route, editor } = await rig.desk();
    const page = await rig.tab();
    await page.clock.install();
    await rig.open(page, route);
    await takeControl(page);
    await hasKeyboard(page);
    await page.keyboard.down('Control');
    let loads = 0;
    page.on('load', () => loads++);

    await rig.server.stop();
    const outage = page.getByRole('alert').filter({ hasText: 'The server cannot be reached' });
    // In steps, so that each of the page's tries can fail before the next is due.
    for (let seconds = 0; seconds < 30; seconds += 2) await page.clock.fastForward(2000);
    await outage.waitFor();
    await sees(page, 'Reconnecting');
    await page.keyboard.up('Control');
    await rig.server.start();

    await outage.waitFor({ state: 'detached' });
    await hasControl(page);
    await hasKeyboard(page);
    await page.keyboard.type('was here');
    await showsEditor(canvas(page), 'text');
    assert.equal(await typedInto(page, editor), 'was here');
    assert.equal(loads, 0);
  });
}
