// Fills in a form with Playwright, and carries on after a person has helped: use_playwright.mts SCREEN
import { chromium, type Page } from 'playwright-core';
import { Client, type Screen } from 'screenhost';

const site = `<!doctype html>
<title>Shop</title>
<form onsubmit="document.body.innerText = 'Thank you: ' + new URLSearchParams(new FormData(this)); return false">
  <p><label>Town <input name="town"></label>
  <p><label>Code from your phone <input id="code" required pattern="[0-9]{4}"></label>
  <p><button>Send order</button>
</form>`;

/** Runs `work` on the browser's first tab, and runs it again whenever a take-over cuts it off. */
async function withPage<T>(screen: Screen, work: (page: Page) => Promise<T>): Promise<T> {
  for (;;) {
    const { cursor } = await screen.handover({ wait_s: 0 });
    try {
      const browser = await chromium.connectOverCDP((await screen.browser()).cdp_url);
      return await work(browser.contexts()[0].pages()[0]).finally(() => browser.close());
    } catch (error) {
      if ((await screen.handover({ cursor, wait_s: 0 })).status === 'not_taken') throw error;
    }
    console.log('Cut off by a take-over');
    await screen.waitForControl();
    await screen.image(); // After a person's input, the server refuses an agent's until it has looked.
    console.log('Connecting again');
  }
}

const screen = await new Client().screen(process.argv[2]);
const { path } = await screen.writeFile('order.html', site);
let isOpen = false;

const answer = await withPage(screen, async (page) => {
  if (!isOpen) await page.goto(`file://${path}`);
  isOpen = true;
  await page.getByLabel('Town').fill('Leeds');

  const code = page.locator('#code:valid');
  if ((await code.count()) === 0) {
    await page.getByLabel('Code').click();
    console.log('Please take control and enter the code:', (await screen.viewLink()).url);
    await code.waitFor({ timeout: 900_000 });
  }

  await page.getByRole('button', { name: 'Send order' }).click();
  return page.getByText('Thank you').innerText();
});
console.log(answer);
