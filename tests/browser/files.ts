import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { FileChooser, Page } from 'playwright-core';
import { button, dialog, sees } from './support/pages';
import type { Rig } from './support/Rig';

async function upload(page: Page, action: string, chosen: Parameters<FileChooser['setFiles']>[0]) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, action).click()]);
  await chooser.setFiles(chosen);
}

async function download(page: Page, name: string): Promise<{ name: string; path: string }> {
  const [saved] = await Promise.all([page.waitForEvent('download'), button(page, `Download ${name}`).click()]);
  return { name: saved.suggestedFilename(), path: await saved.path() };
}

async function giveName(page: Page, name: string, action: string) {
  await dialog(page).getByLabel('Name').fill(name);
  await button(dialog(page), action).click();
}

async function goTo(page: Page, path: string) {
  await page.getByRole('textbox', { name: 'Folder' }).fill(path);
  await page.keyboard.press('Enter');
}

export function fileTests(rig: Rig): void {
  rig.test('files and folders are uploaded, downloaded, renamed and deleted', async () => {
    const { id } = await rig.screen();
    const page = await rig.signedIn(`/screens/${id}/files`);
    await button(page, 'New folder').click();
    await giveName(page, 'work', 'Create folder');
    await button(page, 'work').click();
    await sees(page, 'This folder is empty');

    const name = '<b>a+b & é?#.bin';
    const file = (buffer: Buffer) => ({ name, mimeType: 'application/octet-stream', buffer });
    const [first, second] = [randomBytes(300_000), randomBytes(10)];
    await upload(page, 'Upload files', file(first));
    await button(page, name).waitFor();
    await upload(page, 'Upload files', file(second));
    await sees(dialog(page), `Replace “${name}”?`);
    await button(dialog(page), 'Cancel').click();
    assert.ok(readFileSync((await download(page, name)).path).equals(first));
    await upload(page, 'Upload files', file(second));
    await button(dialog(page), 'Replace').click();
    await sees(page.locator('.file-size'), '10 B');
    assert.ok(readFileSync((await download(page, name)).path).equals(second));

    const local = mkdtempSync(join(tmpdir(), 'screenhost-upload-'));
    rig.afterTest(() => rmSync(local, { recursive: true }));
    mkdirSync(join(local, 'site/pages'), { recursive: true });
    writeFileSync(join(local, 'site/pages/one.txt'), 'one');
    await upload(page, 'Upload folder', join(local, 'site'));
    const archive = await download(page, 'site');
    assert.equal(archive.name, 'site.tar');
    assert.equal(execFileSync('tar', ['-xOf', archive.path, 'pages/one.txt'], { encoding: 'utf8' }), 'one');

    await button(page, `Rename ${name}`).click();
    await giveName(page, '../out', 'Rename');
    await sees(dialog(page), 'A name cannot have a slash in it');
    await giveName(page, 'site', 'Rename');
    await sees(dialog(page), 'Something else has that name');
    await giveName(page, 'data.bin', 'Rename');
    await button(page, 'data.bin').waitFor();

    await button(page, 'Parent folder').click();
    await button(page, 'Delete work').click();
    await button(dialog(page), 'Delete').click();
    await button(page, 'work').waitFor({ state: 'detached' });
    assert.equal(await rig.api.on(id).outcome('GET', '/stat?path=work'), 'FILE_NOT_FOUND');
  });

  rig.test('a long folder is listed in pages, and a refusal is explained', async () => {
    const { id } = await rig.screen();
    await rig.api.on(id).shell('mkdir many && cd many && touch $(seq -w 250)');
    const page = await rig.signedIn(`/screens/${id}/files`);
    await button(page, 'many').click();
    await button(page, 'Show more').click();
    await button(page, '250').waitFor();
    assert.equal(await page.locator('.file-name').count(), 250);

    await goTo(page, '/root');
    await sees(page, 'Could not open “/root”. The screen’s user is not allowed to.');
    await goTo(page, '/nowhere');
    await sees(page, 'Could not open “/nowhere”. It does not exist.');
    await goTo(page, '/');
    await button(page, 'etc').waitFor();
    await upload(page, 'Upload files', { name: 'mine.txt', mimeType: 'text/plain', buffer: Buffer.from('mine') });
    await sees(page, 'Could not upload “mine.txt”. The screen’s user is not allowed to.');
  });
}
