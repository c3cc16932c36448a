import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { canvas, hasControl, hasKeyboard, sees, showsEditor, takeControl, typedInto } from './support/pages';
import type { Rig } from './support/Rig';

export function outageTests(rig: Rig): void {
  rig.test('a 30 second outage shows, and the page recovers with control and no stuck key', async () => {
    const { route, editor } = await rig.desk();
    const page = await rig.signedIn(route);
    await takeControl(page);
    await hasKeyboard(page);
    await page.keyboard.down('Control');
    let loads = 0;
    page.on('load', () => loads++);

    await rig.server.stop();
    const outage = page.getByRole('alert').filter({ hasText: 'The server cannot be reached' });
    await Promise.all([sleep(30_000), outage.waitFor(), sees(page, 'Reconnecting')]);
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
