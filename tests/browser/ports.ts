import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import type { Port } from '../../dashboard/src/api/types';
import { lanHost } from './support/browsers';
import { behindProxy } from './support/haproxy';
import { button, dialog, sees } from './support/pages';
import type { Rig } from './support/Rig';
import { atPrompt, enter, shows } from './support/terminal';
import { WebApp } from './support/WebApp';

async function openPort(page: Page, access: string) {
  await button(page, 'Open a port').click();
  await dialog(page).getByRole('spinbutton').fill('8000');
  await dialog(page).getByLabel(access).check();
  await button(dialog(page), 'Open port').click();
}

async function closePort(page: Page) {
  await button(page, 'Close port 8000').click();
  await button(dialog(page), 'Close port').click();
  await sees(page, 'No open ports');
}

async function followLink(page: Page): Promise<Page> {
  const link = page.getByRole('link', { name: 'Open port 8000 in a new tab' });
  const [tab] = await Promise.all([page.context().waitForEvent('page'), link.click()]);
  await sees(tab, 'Watching for changes');
  assert.deepEqual(await tab.evaluate(() => [window.opener === null, document.referrer]), [true, '']);
  return tab;
}

/** An event arrives on the open page, and then a WebSocket reloads it. */
async function seesChanges(tab: Page, app: WebApp, text: string) {
  await app.change('note', `Note ${text}`);
  await sees(tab, `Note ${text}`);
  await app.change('title', `Title ${text}`);
  await tab.getByRole('heading', { name: `Title ${text}` }).waitFor();
}

/** Has a page use the API at `screenUrl` in each way that sends cookies, and tells which of them worked. */
function waysThatWork(page: Page, screenUrl: string): Promise<string[]> {
  return page.evaluate(async (url) => {
    const outcome = (target: EventTarget, success: string) =>
      new Promise<boolean>((resolve) => {
        target.addEventListener(success, () => resolve(true));
        target.addEventListener('error', () => resolve(false));
      });
    const ways = {
      fetch: await fetch(url, { credentials: 'include' }).then(
        ({ ok }) => ok,
        () => false,
      ),
      image: await outcome(Object.assign(new Image(), { src: `${url}/screenshot/image` }), 'load'),
      socket: await outcome(new WebSocket(`${url.replace('http', 'ws')}/tunnel/8000`), 'open'),
    };
    return Object.entries(ways).flatMap(([way, worked]) => (worked ? way : []));
  }, screenUrl);
}

/** Sends a form from a page, and gives the text of the page that answers. */
async function submit(page: Page, method: string, action: string): Promise<string> {
  const home = page.url();
  await page.evaluate(
    (form) => document.body.appendChild(Object.assign(document.createElement('form'), form)).submit(),
    { method, action },
  );
  await page.waitForURL(({ href }) => href.startsWith(action));
  const answer = await page.locator('body').innerText();
  await page.goto(home);
  return answer;
}

async function cannotActAsPerson(tab: Page, dashboard: Page, screenId: string, app: WebApp) {
  const screenOn = (page: Page) => `${new URL(page.url()).origin}/v1/screens/${screenId}`;
  assert.deepEqual(await waysThatWork(dashboard, screenOn(dashboard)), ['fetch', 'image', 'socket']);
  assert.deepEqual(await waysThatWork(tab, screenOn(dashboard)), []);
  assert.match(await submit(tab, 'post', `${screenOn(dashboard)}/control`), /CSRF_REJECTED|UNAUTHENTICATED/);
  assert.match(await submit(tab, 'get', `${screenOn(dashboard)}/history`), /CSRF_REJECTED|UNAUTHENTICATED/);

  // No browser sends the cookie to a link's host by itself. Even one that did would not pass it to the guest or the API.
  const [session] = await dashboard.context().cookies(screenOn(dashboard));
  assert.ok(session);
  const url = tab.url();
  await tab.context().addCookies([
    { name: session.name, value: session.value, url },
    { name: 'flavour', value: 'quince', url },
  ]);
  assert.deepEqual(await waysThatWork(tab, screenOn(tab)), []);
  assert.equal(await submit(tab, 'post', `${screenOn(tab)}/control`), 'Noted');
  const requests = await app.requests();
  assert.match(requests, /^cookie: flavour=quince$/im);
  assert.ok(!requests.includes(session.value));
}

export function portTests(rig: Rig): void {
  let started: Promise<WebApp> | undefined;
  async function servingScreen() {
    const { id } = await rig.screen();
    return { id, app: await (started ??= WebApp.start(rig.api.on(id))) };
  }

  rig.test('a link opens the guest’s web app, which reloads live and cannot act as the person', async () => {
    const { id, app } = await servingScreen();
    const page = await rig.signedIn(`/screens/${id}/ports`);
    await openPort(page, 'Anyone with the link');
    await sees(page, 'Anyone with the link gets in');
    const tab = await followLink(page);
    await seesChanges(tab, app, 'on loopback');
    await cannotActAsPerson(tab, page, id, app);

    const link = new URL(tab.url()).origin;
    await closePort(page);
    assert.equal((await tab.goto(link))?.status(), 404);
  });

  rig.test('a port with a token shows the token that gets in', async () => {
    const { id } = await servingScreen();
    const page = await rig.signedIn(`/screens/${id}/ports`);
    await openPort(page, 'Only with a token');
    await button(page, 'Show the token of port 8000').click();
    const token = await dialog(page).locator('pre').first().innerText();
    await button(dialog(page), 'Close').click();
    const { url } = await rig.api.on(id).call<Port>('GET', '/ports/8000');
    await sees(page, url);
    assert.equal((await fetch(`${url}/`, { headers: { 'Kubi-Port-Token': token } })).status, 200);

    await openPort(page, 'Anyone with the link');
    await sees(dialog(page), 'To change who gets in, close it first');
    await button(dialog(page), 'Cancel').click();
    await closePort(page);
  });

  rig.test('a link and a terminal work through HAProxy, and a link on the dashboard’s site gains nothing', async () => {
    const { id, app } = await servingScreen();
    // Both names are under one domain, so SameSite does not keep the browser from sending the cookie.
    const names = { host: `screens.${lanHost}`, flags: ['--port-domain', `ports.${lanHost}`] };
    await behindProxy(
      rig,
      async (baseURL) => {
        const page = await rig.enter(await rig.tab({ baseURL, ignoreHTTPSErrors: true }), `/screens/${id}/terminal`);
        await atPrompt(page);
        await enter(page, 'echo $((6 * 7))');
        await shows(page, /^42$/m);

        await button(page, 'Ports').click();
        await openPort(page, 'Anyone with the link');
        const tab = await followLink(page);
        assert.ok(new URL(tab.url()).hostname.endsWith(`.ports.${lanHost}`));
        await seesChanges(tab, app, 'over TLS');
        await cannotActAsPerson(tab, page, id, app);
      },
      names,
    );
  });
}
