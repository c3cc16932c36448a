import assert from 'node:assert/strict';
import { behindProxy } from './support/haproxy';
import { button, canvas, hasKeyboard, release, sees, showsEditor, takeControl, typedInto } from './support/pages';
import type { Rig } from './support/Rig';

export function proxyTests(rig: Rig): void {
  rig.test('sign-in, a view link and taking control work through HAProxy with TLS', async () => {
    const { route, agent, editor } = await rig.desk();
    await behindProxy(rig, async (baseURL) => {
      const options = { baseURL, ignoreHTTPSErrors: true };
      const person = await rig.enter(await rig.tab(options), route);
      const [cookie] = await person.context().cookies();
      assert.ok(cookie?.secure && cookie.httpOnly);

      const viewer = await rig.tab(options);
      const { url } = await agent.call<{ url: string }>('POST', '/viewer', {});
      assert.ok(url.startsWith(`${baseURL}/view/`));
      await viewer.goto(url);
      await button(viewer, 'Watch').press('Enter');
      await showsEditor(canvas(viewer), 'empty');

      await takeControl(person);
      await sees(viewer, 'A person has control');
      await hasKeyboard(person);
      await person.keyboard.type('over TLS');
      assert.equal(await typedInto(person, editor), 'over TLS');
      await release(person);
    });
  });
}
