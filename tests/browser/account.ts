import assert from 'node:assert/strict';
import { Agent } from './support/Agent';
import { button, dialog, sees, signIn } from './support/pages';
import { password, screenName, type Rig } from './support/Rig';

export function accountTests(rig: Rig): void {
  rig.test('only the right password signs in, and signing out lasts', async () => {
    const page = await rig.tab();
    await page.goto('/#/keys');
    await signIn(page, 'grace', 'not her password');
    await sees(page, 'The name or password is wrong');
    await signIn(page, 'grace', password);
    await page.getByRole('heading', { name: 'API keys' }).waitFor();
    await button(page, 'Sign out').click();
    await button(page, 'Sign in').waitFor();
    await page.reload();
    await button(page, 'Sign in').waitFor();
  });

  rig.test('a key is shown once, has the chosen rights, and can be revoked', async () => {
    const screen = await rig.screen();
    const page = await rig.signedIn('/keys');
    await button(page, 'New key').click();
    await page.getByLabel('Name').fill('watcher');
    await page.getByRole('checkbox', { name: /^control/ }).uncheck();
    await page.getByRole('checkbox', { name: /^network/ }).check();
    await page.getByRole('combobox', { name: 'Screens' }).selectOption('Only some');
    await page.getByRole('checkbox', { name: screenName }).check();
    await page.getByRole('combobox', { name: 'Expires' }).selectOption('In 7 days');
    await button(page, 'Create key').click();
    const secret = await dialog(page).locator('pre').innerText();
    await button(page, 'Done').click();

    const watcher = new Agent(rig.server, secret);
    const { credential } = await watcher.call<{ credential: Record<string, unknown> }>('GET', '/me');
    assert.deepEqual(credential.permissions, ['read', 'exec', 'network']);
    assert.deepEqual(credential.screen_ids, [screen.id]);
    assert.notEqual(credential.expires_at, null);

    const row = page.getByRole('row', { name: 'watcher' });
    await button(row, 'Revoke').click();
    assert.ok(!(await page.content()).includes(secret));
    await button(dialog(page), 'Revoke').click();
    await sees(row, 'Revoked');
    assert.equal(await watcher.outcome('GET', '/me'), 'UNAUTHENTICATED');
  });

  rig.test('the API reference describes every call', async () => {
    const { paths } = await rig.api.call<{ paths: Record<string, object> }>('GET', '/openapi.json');
    const calls = Object.values(paths)
      .flatMap(Object.keys)
      .filter((name) => name !== 'parameters');
    const page = await rig.signedIn('/api');
    await sees(page, 'Turn the wheel');
    await page.locator('.route').evaluateAll((routes) => routes.forEach((route) => route.setAttribute('open', '')));
    await page
      .locator('pre')
      .nth(calls.length - 1)
      .waitFor();
    await sees(page, `curl -X POST "${rig.server.url}/v1/screens/$SCREEN_ID/click"`);
    await sees(page, `${rig.server.url.replace('http', 'ws')}/v1/screens/$SCREEN_ID/tunnel/$PORT`);
    await sees(page, '-T folder.tar');
    await sees(page, '{"vendor":"anthropic","items":[{"type":"tool_use"');
  });
}
