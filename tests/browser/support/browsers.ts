import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chromium, firefox, type Browser } from 'playwright-core';

/**
 * Browsers take this name for loopback, but not for a secure origin: it stands for a LAN address. Chromium takes the
 * names under it for loopback too.
 */
export const lanHost = 'screenhost.test';

const pathOf = (program: string) => execFileSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim();

const launchers: Partial<Record<string, () => Promise<Browser>>> = {
  chromium: () =>
    chromium.launch({
      executablePath: pathOf('chromium'),
      args: ['--disable-gpu', '--disable-quic', '--no-proxy-server', `--host-resolver-rules=MAP *${lanHost} 127.0.0.1`],
    }),
  // This channel drives a stock Firefox, through WebDriver BiDi.
  firefox: () =>
    firefox.launch({
      channel: 'moz-firefox',
      executablePath: pathOf('firefox-esr'),
      firefoxUserPrefs: { 'network.dns.localDomains': lanHost, 'network.proxy.type': 0 },
    }),
};

const name = process.env.SCREENHOST_TEST_BROWSER ?? 'chromium';

/** Only Chromium lets a test play an input method or a touch screen. */
export const isChromium = name === 'chromium';

export function launchBrowser(): Promise<Browser> {
  const launch = launchers[name];
  assert.ok(launch, `SCREENHOST_TEST_BROWSER is one of: ${Object.keys(launchers).join(', ')}`);
  return launch();
}
