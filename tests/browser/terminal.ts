import assert from 'node:assert/strict';
import type { Exec, Page as List } from '../../dashboard/src/api/types';
import type { Agent } from './support/Agent';
import { eventually } from './support/eventually';
import { Line } from './support/Line';
import { button, callAs, dialog, hasControl, release, sees, takeControl, typedInto } from './support/pages';
import type { Rig } from './support/Rig';
import { atPrompt, enter, shows, terminalRows, terminalText } from './support/terminal';

const marker = 'medlar-52c7e0-typed';
const secret = 'quince-90b1d4-secret';

const terminalsOf = async (agent: Agent) =>
  (await agent.call<List<Exec>>('GET', '/exec')).data.filter(({ tty }) => tty);

export function terminalTests(rig: Rig): void {
  rig.test('vim saves a file in a terminal that resizes, masks secrets and stores no keys', async () => {
    const { id } = await rig.screen();
    const agent = rig.api.on(id);
    const page = await rig.signedIn(`/screens/${id}`, 'ada', { permissions: ['clipboard-read', 'clipboard-write'] });
    await callAs(page, 'PUT', '/secrets/TOKEN', { value: secret, screen_ids: [id] });
    await button(page, 'Terminal').click();
    await atPrompt(page);

    await enter(page, 'vim note.txt');
    await shows(page, /^~\n~$/m);
    await page.keyboard.type(`i${marker} `);
    await page.evaluate(() => navigator.clipboard.writeText('pasted é'));
    await page.keyboard.press('Control+v');
    await shows(page, /pasted é/);
    await page.keyboard.press('Escape');
    await page.keyboard.type(':wq\n');
    await atPrompt(page);
    // An agent's output is stored, so it must not have the marker as it was typed.
    assert.equal(Buffer.from(await agent.shell('base64 note.txt'), 'base64').toString(), `${marker} pasted é\n`);

    const small = await terminalRows(page);
    await button(page, 'Enlarge panel').click();
    await eventually('the terminal to grow', async () => (await terminalRows(page)) > small);
    await atPrompt(page);
    await enter(page, 'stty size');
    await shows(page, new RegExp(`^${await terminalRows(page)} \\d+$`, 'm'));

    await enter(page, 'echo "$TOKEN"; printf "\\e[38;2;250;200;100m<b>text</b>\\e[0m\\n"; sleep 600');
    await shows(page, new RegExp(`^\\*{${secret.length}}\n<b>text</b>$`, 'm'));
    const coloured = page.locator('.xterm-rows').getByText('<b>text</b>', { exact: true });
    assert.equal(await coloured.evaluate((span) => getComputedStyle(span).color), 'rgb(250, 200, 100)');
    await page.keyboard.press('Control+c');
    await atPrompt(page);

    await enter(page, 'exit 7');
    await sees(page, 'This terminal has ended with exit code 7');
    await button(page, 'Close Terminal 1').click();
    await sees(page, 'No terminals');
    assert.deepEqual(rig.server.filesContaining(marker), []);
    assert.deepEqual(rig.server.filesContaining(secret), []);
  });

  rig.test('a terminal attaches again after a dropped connection and a reload, and closing it kills it', async () => {
    const { id } = await rig.screen();
    const agent = rig.api.on(id);
    const line = await Line.to(rig.server.url);
    rig.afterTest(() => line.close());
    const page = await rig.open(await rig.tab({ baseURL: line.url }), `/screens/${id}/terminal`);
    await atPrompt(page);
    // The shell asks the terminal where its cursor is. A second answer, after the reload, would spoil the next command.
    await enter(page, `fruit=pear; printf '\\e[6n'; read -rsd R; echo "once $fruit"`);
    await shows(page, /^once pear$/m);

    line.cut();
    await sees(page, 'What you type meanwhile is dropped');
    await atPrompt(page);
    await enter(page, 'echo "twice $fruit"');
    await shows(page, /^twice pear$/m);
    assert.equal((await terminalText(page)).match(/once pear/g)?.length, 1);

    await page.reload();
    await shows(page, /^twice pear$/m);
    await atPrompt(page);
    await enter(page, 'echo "thrice $fruit"');
    await shows(page, /^thrice pear$/m);
    assert.equal((await terminalsOf(agent)).length, 1);

    await button(page, 'Close Terminal 1').click();
    await button(dialog(page), 'Close terminal').click();
    await eventually('the shell to end', async () => (await terminalsOf(agent)).length === 0);
  });

  rig.test('a terminal and the live view keep their own keys, and another person’s control locks it', async () => {
    const { route, editor } = await rig.desk();
    const line = await Line.to(rig.server.url);
    rig.afterTest(() => line.close());
    const page = await rig.open(await rig.tab({ baseURL: line.url }), `${route}/terminal`);
    await atPrompt(page);
    await takeControl(page);
    await page.locator('.surface').click();
    await page.keyboard.type('desktop');
    await page.locator('.xterm').click();
    // A live view takes the keyboard when it reconnects, unless the person is typing elsewhere.
    await page.locator('.key-catcher').evaluate((field) => field.setAttribute('data-old', ''));
    line.cut();
    await sees(page, 'What you type meanwhile is dropped');
    await page.locator('[data-old]').waitFor({ state: 'detached' });
    await hasControl(page);
    await atPrompt(page);
    await page.keyboard.type('echo $((6 * 7))\n');
    await shows(page, /\$ echo \$\(\(6 \* 7\)\)\n42$/m);
    await page.locator('.surface').click();
    assert.equal(await typedInto(page, editor), 'desktop');
    await release(page);

    const other = await rig.signedIn(route, 'grace');
    await button(other, 'Take control').click();
    await sees(dialog(other), 'A terminal');
    await button(dialog(other), 'Take control').click();
    await sees(page, 'grace has control, so you cannot type here');
    await page.locator('.xterm').click();
    await page.keyboard.type('locked');
    await release(other);
    await page.getByText('so you cannot type here').waitFor({ state: 'detached' });
    await enter(page, 'exit');
    await sees(page, 'This terminal has ended with exit code 0');
  });
}
