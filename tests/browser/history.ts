import assert from 'node:assert/strict';
import type { Locator } from 'playwright-core';
import { button, dialog, sees } from './support/pages';
import type { Rig } from './support/Rig';

/** Where the click is drawn, as fractions of the screenshot's size. */
async function markIn(shot: Locator) {
  const dot = shot.locator('.mark .dot');
  await dot.waitFor({ state: 'attached' });
  return dot.evaluate((path: SVGPathElement) => {
    const { x, y } = path.getPointAtLength(0);
    const { width, height } = path.ownerSVGElement?.viewBox.baseVal ?? new DOMRect();
    return [x / width, y / height];
  });
}

export function historyTests(rig: Rig): void {
  rig.test('a run appears live, and replays with each click on its screenshot', async () => {
    const { route, agent } = await rig.desk();
    const page = await rig.signedIn(route);
    await page.getByRole('complementary', { name: 'History' }).getByRole('listitem').first().waitFor();

    const run = agent.inRun('<i>checkout</i>');
    const { screenshot_id: small } = await run.call<{ screenshot_id: string }>('GET', '/screenshot?size=640x360');
    await run.call('POST', '/click', { x: 160, y: 180, screenshot_id: small });
    await run.call('GET', '/screenshot?region=0,0,100,100');
    await run.call('POST', '/actions', { space: [1000, 1000], actions: [{ type: 'click', x: 750, y: 250 }] });

    const group = page.getByRole('region', { name: '<i>checkout</i>' });
    await group.getByRole('listitem').nth(3).waitFor();
    await group.getByRole('listitem').nth(2).click();
    const replay = dialog(page);
    await sees(replay, '2 of 4');
    assert.deepEqual(await markIn(replay), [0.25, 0.5]);

    await button(replay, 'Next step').click();
    await sees(replay, 'Zoom');
    await page.keyboard.press('ArrowRight');
    await sees(replay, '4 of 4');
    assert.deepEqual(await markIn(replay), [0.75, 0.25]);
    assert.ok((await replay.getByRole('img').getAttribute('src'))?.endsWith(small));

    await page.keyboard.press('Escape');
    await button(group, 'Replay').click();
    await sees(replay, '4 of 4');
  });
}
