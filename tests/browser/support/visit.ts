import type { Page, Request } from 'playwright-core';

const networkChanged = 'net::ERR_NETWORK_CHANGED';

/** Opens the URL. Chromium drops requests when the host gains or loses an address, as it does with each VM. */
export async function visit(page: Page, url: string): Promise<void> {
  const failures: string[] = [];
  const note = (request: Request) => failures.push(request.failure()?.errorText ?? '');
  page.on('requestfailed', note);
  try {
    await page.goto(url);
  } catch (error) {
    if (!String(error).includes(networkChanged)) throw error;
    failures.push(networkChanged);
  } finally {
    page.off('requestfailed', note);
  }
  if (failures.includes(networkChanged)) {
    // Else a URL with a fragment would not load anew. Chromium's error page may interrupt this.
    await page.goto('about:blank').catch(() => page.goto('about:blank'));
    await visit(page, url);
  }
}
