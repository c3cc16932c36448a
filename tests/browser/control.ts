import assert from 'node:assert/strict';
import type { Control, Point } from '../../dashboard/src/api/types';
import { eventually } from './support/eventually';
import {
  button,
  canvas,
  dialog,
  hasControl,
  hasKeyboard,
  release,
  sees,
  showsEditor,
  signIn,
  takeControl,
  typedInto,
} from './support/pages';
import { password, screenName, type Rig } from './support/Rig';

export function controlTests(rig: Rig): void {
  rig.test('a person watches an agent, takes over to type a password, and hands back', async () => {
    const secret = 'Tr0ub4dor&3-Zq';
    const { route, agent, editor } = await rig.desk();
    const page = await rig.signedIn(route);
    await showsEditor(canvas(page), 'empty');
    await agent.call('POST', '/type', { text: 'Password: ' });
    await showsEditor(canvas(page), 'text');
    const click = { x: 600, y: 400, screenshot_id: await agent.look() };

    await takeControl(page);
    await hasKeyboard(page);
    await page.keyboard.type(secret);
    assert.equal(await agent.outcome('POST', '/click', click), 'CONTROL_HELD');
    assert.equal(await agent.outcome('GET', '/screenshot'), 'CONTROL_HELD');

    await page.reload();
    await hasControl(page);
    assert.equal(await typedInto(page, editor), `Password: ${secret}`);
    await release(page);

    assert.equal(await agent.outcome('POST', '/click', click), 'STALE_OBSERVATION');
    assert.equal(await agent.outcome('POST', '/click', { ...click, screenshot_id: await agent.look() }), 'ok');
    await sees(page.getByRole('complementary', { name: 'History' }), 'STALE_OBSERVATION');
    assert.notDeepEqual(rig.server.filesContaining('Password: '), []);
    assert.deepEqual(
      [secret, password].flatMap((text) => rig.server.filesContaining(text)),
      [],
    );
  });

  rig.test('a click lands where the person points, also zoomed in', async () => {
    const { route, agent, editor } = await rig.desk();
    const page = await rig.signedIn(route);
    await takeControl(page);
    const fitted = await canvas(page).boundingBox();
    assert.ok(fitted);
    await button(page, 'Zoom in').click();
    await eventually(
      'the picture to grow',
      async () => ((await canvas(page).boundingBox())?.width ?? 0) > 1.9 * fitted.width,
    );
    const box = await canvas(page).boundingBox();
    assert.ok(box);
    await page.mouse.click(box.x + box.width * 0.4, box.y + box.height * 0.6);
    await typedInto(page, editor);
    await release(page);

    await agent.look();
    const { results } = await agent.call<{ results: { cursor: Point }[] }>('POST', '/actions', {
      space: [100, 100],
      actions: [{ type: 'cursor_position' }],
    });
    const [x = 0, y = 0] = results[0]?.cursor ?? [];
    assert.ok(Math.abs(x - 40) <= 1 && Math.abs(y - 60) <= 1, `The pointer is at ${x}%, ${y}%`);
  });

  rig.test('the confirm dialog lists running commands and stops one', async () => {
    const { route, agent } = await rig.desk();
    const { id } = await agent.call<{ id: string }>('POST', '/exec', { command: 'sleep 600', wait_s: 0 });
    const page = await rig.signedIn(route);
    await button(page, 'Take control').click();
    await sees(dialog(page), 'Programs on the screen keep running');
    const command = dialog(page).getByRole('listitem').filter({ hasText: 'sleep 600' });
    await button(command, 'Stop').click();
    await command.waitFor({ state: 'detached' });
    assert.equal((await agent.call<{ status: string }>('GET', `/exec/${id}`)).status, 'killed');
  });

  rig.test('a second person sees who has control, and cannot take it or type', async () => {
    const { route, editor } = await rig.desk();
    const ada = await rig.signedIn(route);
    const grace = await rig.signedIn(route, 'grace');
    await takeControl(ada);
    await sees(grace, 'ada has control');
    await showsEditor(canvas(grace), 'empty');
    await grace.locator('.picture').click();
    await grace.keyboard.type('grace');
    await button(grace, 'Take control').click();
    await button(dialog(grace), 'Take control').click();
    await dialog(grace).getByRole('alert').waitFor();
    assert.equal(await typedInto(ada, editor), '');
  });

  rig.test('signing out during a hold offers to release it', async () => {
    const { route, agent } = await rig.desk();
    const page = await rig.enter(await rig.tab(), route);
    await takeControl(page);
    await button(page, 'Sign out').click();
    await dialog(page)
      .getByRole('checkbox', { name: `Release ${screenName}` })
      .uncheck();
    await button(dialog(page), 'Sign out').click();
    await signIn(page, 'ada', password);
    await hasControl(page);

    await button(page, 'Sign out').click();
    await button(dialog(page), 'Sign out').click();
    await button(page, 'Sign in').waitFor();
    assert.equal((await agent.call<Control>('GET', '/control')).held, false);
  });

  rig.test('the last minute of control shows a countdown, whatever the local clock says', async () => {
    const { route } = await rig.desk();
    await rig.server.stop();
    await rig.server.start('--control-idle-s', '59');
    const page = await rig.signedIn(route);
    await page.clock.setSystemTime(Date.now() - 3_600_000);
    await takeControl(page);
    await page.getByRole('timer').waitFor();
    const renewed = page.waitForResponse((response) => response.url().endsWith('/control') && response.ok());
    await button(page, 'Keep control').click();
    await renewed;
    await release(page);
    await rig.server.stop();
  });
}
