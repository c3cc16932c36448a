import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { button, choose, dialog, sees } from './support/pages';
import { screenName, type Rig } from './support/Rig';

const name = 'DEPLOY_KEY';
/** It is looked for alone, since JSON would spell the line breaks round it in another way. */
const core = 'quince-7f3a91-marmalade';
const value = `-----BEGIN KEY-----\n${core}\n-----END KEY-----\n`;

export function secretTests(rig: Rig): void {
  rig.test('a secret reaches commands, is never shown or stored as it is, and can be deleted', async () => {
    const screen = await rig.screen();
    const agent = rig.api.on(screen.id);
    await agent.look();
    const shell = async (command: string) =>
      (await agent.call<{ stdout: string }>('POST', '/exec', { command })).stdout;

    const page = await rig.signedIn('/secrets');
    await button(page, 'New secret').click();
    await dialog(page).getByLabel('Name').fill(name);
    await dialog(page).getByLabel('Value').fill(value);
    await button(dialog(page), 'Set secret').click();
    await sees(dialog(page), 'Choose at least one screen');
    await dialog(page).getByRole('checkbox', { name: screenName }).check();
    await button(dialog(page), 'Set secret').click();
    await dialog(page).waitFor({ state: 'detached' });
    const row = page.getByRole('row', { name });
    await sees(row, screenName);

    assert.equal(await shell(`printf %s "$${name}"`), '*'.repeat(value.length));
    const digest = createHash('sha256').update(value).digest('hex');
    assert.equal(await shell(`printf %s "$${name}" | sha256sum`), `${digest}  -\n`);
    assert.deepEqual(rig.server.filesContaining(core), []);

    await button(row, 'Replace').click();
    assert.equal(await dialog(page).getByLabel('Value').inputValue(), '');
    assert.ok(!(await page.content()).includes(core));
    assert.ok(!(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).includes(core));
    await button(dialog(page), 'Cancel').click();

    await page.getByRole('link', { name: 'Screens', exact: true }).click();
    await choose(page, screenName, 'Fork');
    await sees(dialog(page), 'has received a secret, so the copy is made without memory and boots from disk');
    await button(dialog(page), 'Cancel').click();

    await page.getByRole('link', { name: 'Secrets' }).click();
    await button(row, `Delete ${name}`).click();
    await button(dialog(page), 'Delete').click();
    await sees(page, 'No secrets yet');
    assert.equal(await shell(`printf %s "\${${name}-unset}"`), 'unset');
  });
}
