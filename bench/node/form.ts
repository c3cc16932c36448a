// Each line of its input is a DevTools URL, as JSON. It attaches Playwright there, runs a script of 50 steps on a form,
// and prints the seconds from connecting to the last step.

import assert from 'node:assert/strict';
import { createInterface } from 'node:readline';

import { chromium, type Page } from 'playwright-core';

const form = `<form onsubmit="event.preventDefault(); result.value = [who.value, size.value, gift.checked]">
  <input id="who"><select id="size"><option>S<option>L</select><input id="gift" type="checkbox">
  <button>Order</button><output id="result"></output></form>`;
/** A busy emulated guest can take longer than Playwright's own limit. */
const timeout = 300_000;

/** Five steps. */
async function order(page: Page, round: number): Promise<void> {
  const [who, size, gift] = round % 2 ? [`Ada ${round}`, 'S', false] : [`Grace ${round}`, 'L', true];
  await page.fill('#who', who);
  await page.selectOption('#size', size);
  await page.setChecked('#gift', gift);
  await page.click('button');
  assert.equal(await page.textContent('#result'), [who, size, gift].join());
}

for await (const line of createInterface(process.stdin)) {
  const start = performance.now();
  const browser = await chromium.connectOverCDP(JSON.parse(line) as string, { timeout });
  const page = browser.contexts()[0]?.pages()[0];
  assert.ok(page, 'The browser has no tab.');
  page.setDefaultTimeout(timeout);
  await page.setContent(form);
  for (let round = 0; round < 10; round++) await order(page, round);
  const seconds = (performance.now() - start) / 1000;
  // This only disconnects.
  await browser.close();
  console.log(seconds);
}
