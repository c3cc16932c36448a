import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import type { Screen } from '../../dashboard/src/api/types';
import { button, choose, dialog, sees } from './support/pages';
import { screenName, type Rig } from './support/Rig';

/** This file is in the guest's memory, so no boot keeps it. */
const note = '/dev/shm/note';
const snapshotName = '<b>signed in</b>';

const isLive = (page: Page) => sees(page, 'View only, until you take control');

async function submit(page: Page, action: string, name?: string) {
  if (name) await dialog(page).getByLabel('Name').fill(name);
  await button(dialog(page), action).click();
  await dialog(page).waitFor({ state: 'detached' });
}

/** It is disposable, so that later tests do not find it among the recently deleted. */
async function submitScreen(page: Page, action: string, name: string) {
  await dialog(page)
    .getByRole('radio', { name: /^Disposable/ })
    .check();
  await submit(page, action, name);
}

export function savingTests(rig: Rig): void {
  async function named(name: string): Promise<Screen> {
    const screen = (await rig.screens()).find((candidate) => candidate.name === name);
    assert.ok(screen, `There is no screen ${name}`);
    return screen;
  }

  async function shell(name: string, command: string): Promise<string> {
    const agent = rig.api.on((await named(name)).id);
    await agent.look();
    return (await agent.call<{ stdout: string }>('POST', '/exec', { command })).stdout;
  }
  const write = (name: string, text: string) => shell(name, `printf ${text} > ${note}`);
  const read = (name: string) => shell(name, `cat ${note}`);

  /** Begins on the shared screen's page, with `saved` in the note, and leaves no other screen behind. */
  function test(title: string, body: (page: Page) => Promise<void>) {
    rig.test(title, async () => {
      const { id } = await rig.screen();
      await write(screenName, 'saved');
      try {
        await body(await rig.signedIn(`/screens/${id}`));
      } finally {
        await rig.deleteScreens({ except: screenName });
      }
    });
  }

  test('a snapshot is taken, reset to and deleted', async (page) => {
    const snapshots = page.getByRole('region', { name: 'Snapshots' });
    await button(snapshots, 'Take snapshot').click();
    await sees(dialog(page), 'can hold passwords');
    await submit(page, 'Take snapshot', snapshotName);
    await sees(snapshots, /With memory · [\d.]+\s[MG]B/);
    await write(screenName, 'later');

    await button(snapshots, `Reset to ${snapshotName}`).click();
    await submit(page, 'Reset');
    await sees(page, `Reset ${screenName} to “${snapshotName}”`);
    await isLive(page);
    assert.equal(await read(screenName), 'saved');

    await button(snapshots, `Delete ${snapshotName}`).click();
    await submit(page, 'Delete');
    await sees(snapshots, 'None yet');
  });

  test('a fork opens with the memory of its parent', async (page) => {
    await choose(page, screenName, 'Fork');
    await submitScreen(page, 'Fork', 'copy');
    await sees(page, `Forked ${screenName}`);
    await page.getByRole('link', { name: screenName }).waitFor();
    await isLive(page);
    assert.equal(await read('copy'), 'saved');
  });

  test('a paused screen resumes with its memory', async (page) => {
    await choose(page, screenName, 'Pause');
    await sees(page, 'This screen is paused');
    await choose(page, screenName, 'Stop');
    await sees(dialog(page), 'Its memory is discarded');
    await button(dialog(page), 'Cancel').click();

    await button(page, 'Resume').click();
    await isLive(page);
    assert.equal(await read(screenName), 'saved');
  });

  test('a screen from a template resets to its start, also once the template is deleted', async (page) => {
    await choose(page, screenName, 'Save as template');
    await submit(page, 'Save template', 'golden');
    await page.getByRole('link', { name: 'Templates' }).click();
    const row = page.getByRole('row', { name: 'golden' });
    await button(row, 'New screen').click();
    await sees(dialog(page), 'Set by the template');
    await submitScreen(page, 'Create screen', 'cast');
    await isLive(page);
    assert.equal(await read('cast'), 'saved');
    await write('cast', 'later');

    await page.getByRole('link', { name: 'golden' }).click();
    await button(row, 'Delete golden').click();
    await submit(page, 'Delete');
    await sees(page, 'No templates yet');

    await page.getByRole('link', { name: 'Screens', exact: true }).click();
    await choose(page, 'cast', 'Reset to start');
    await submit(page, 'Reset');
    await sees(page, 'Reset cast to how it began');
    assert.equal(await read('cast'), 'saved');
  });
}
