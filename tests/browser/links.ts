import assert from 'node:assert/strict';
import { Agent } from './support/Agent';
import { button, canvas, release, sees, showsEditor, takeControl, typedInto } from './support/pages';
import type { Rig } from './support/Rig';

const linkFrom = async (agent: Agent) => (await agent.call<{ url: string }>('POST', '/viewer', {})).url;

async function watch(rig: Rig, link: string) {
  const page = await rig.tab();
  await page.goto(link);
  await button(page, 'Watch').press('Enter');
  await showsEditor(canvas(page), 'empty');
  return page;
}

export function linkTests(rig: Rig): void {
  rig.test('a link survives a preview, and then opens once', async () => {
    const { agent } = await rig.desk();
    const link = await linkFrom(agent);
    const preview = await rig.tab();
    await preview.goto(link);
    await sees(preview, 'This link opens once');
    await preview.evaluate(() => dispatchEvent(new PointerEvent('pointermove')));

    const page = await watch(rig, link);
    await sees(page, 'View only');
    await preview.mouse.move(100, 100);
    await sees(preview, 'This link has already been used');
    await page.reload();
    await sees(page, 'This link has already been used');
  });

  rig.test('a link’s view sends no input, and is hidden while a person has control', async () => {
    const { route, agent, editor } = await rig.desk();
    const viewer = await watch(rig, await linkFrom(agent));
    await viewer.locator('.picture').click();
    await viewer.keyboard.type('viewer');

    const person = await rig.signedIn(route);
    await takeControl(person);
    const notice = viewer.getByRole('heading', { name: 'A person has control' });
    await notice.waitFor();
    assert.equal(await typedInto(person, editor), '');
    await release(person);
    await notice.waitFor({ state: 'detached' });
    await showsEditor(canvas(viewer), 'empty');
  });

  rig.test('a broken link, a late one and an ended view say so', async () => {
    const { route } = await rig.desk();
    const key = rig.server.run(['key', 'create', '--name', 'linker', '--permissions', 'read']);
    const link = await linkFrom(new Agent(rig.server, key, route));
    const page = await rig.tab();
    await page.goto(link.slice(0, -3));
    await sees(page, 'This link does not work');
    await page.goto(link);
    await sees(page, 'This link opens once');
    await page.clock.setSystemTime(Date.now() + 61_000);
    await sees(page, 'This link has expired');

    const viewer = await watch(rig, link);
    const keys = await rig.signedIn('/keys');
    await button(keys.getByRole('row', { name: 'linker' }), 'Revoke').click();
    await button(keys.getByRole('dialog'), 'Revoke').click();
    await sees(viewer, 'This view has ended');
    await sees(viewer, 'no longer valid');
  });
}
