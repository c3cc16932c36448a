import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Progress, Screen } from '../../../clients/typescript/src/index';
import { busy, refuse, test, type Answer, type Mock } from './mock';
import { describeFolder, makeSample, python, sampleCounts } from './sample';

const whole = { ...sampleCounts, total_entries: sampleCounts.entries, total_bytes: sampleCounts.size_bytes };

function chunked(archive: Buffer | string, { cut = false } = {}): Answer {
  const data = typeof archive === 'string' ? Buffer.from(archive, 'base64') : archive;
  return (_request, response) => {
    const totals = { 'screenhost-archive-entries': whole.entries, 'screenhost-archive-bytes': whole.size_bytes };
    response.writeHead(200, { ...totals, 'screenhost-archive-mode': '0750' });
    for (let at = 0; at < data.length; at += 7001) response.write(data.subarray(at, at + 7001));
    if (cut) response.socket?.end();
    else response.end();
  };
}

class Folders {
  readonly top = fs.mkdtempSync(join(tmpdir(), 'screenhost-test-'));
  readonly sample = join(this.top, 'sample');
  readonly target = join(this.top, 'target');
  readonly outside = join(this.top, 'outside');
  readonly expected = makeSample(this.sample);
  private readonly reports: Progress[] = [];
  readonly progress = (each: Progress) => void this.reports.push(each);

  constructor() {
    fs.mkdirSync(this.outside);
    fs.writeFileSync(join(this.outside, 'victim'), 'old');
  }

  packedSample(): Buffer {
    return execFileSync('tar', ['-c', '--format=gnu', ...fs.readdirSync(this.sample)], { cwd: this.sample });
  }

  archives(): { refused: Record<string, string>; overLinks: string } {
    return JSON.parse(python('archives', this.outside)) as ReturnType<Folders['archives']>;
  }

  checkProgress(): void {
    assert.deepEqual(this.reports.at(-1), whole);
    assert.ok(this.reports.some(({ size_bytes }) => size_bytes > 0 && size_bytes < whole.size_bytes));
  }
}

function folderTest(name: string, body: (mock: Mock, screen: Screen, folders: Folders) => Promise<void>): void {
  test(name, async (mock, screen) => {
    const folders = new Folders();
    await body(mock, screen, folders).finally(() => fs.rmSync(folders.top, { recursive: true }));
  });
}

export function folderTests(): void {
  folderTest('an upload is what tar unpacks, and is sent again from its start', async (mock, screen, folders) => {
    const { sample, target, progress } = folders;
    const untar: Answer = async (request, response) => {
      execFileSync('tar', ['-xp'], { cwd: target, input: await buffer(request) });
      response.end('{}');
    };
    fs.mkdirSync(target);
    execFileSync('mkfifo', [join(sample, 'left out')]);
    mock.answer(busy(), untar);
    await screen.uploadDir(sample, 'a', { progress });
    assert.equal(describeFolder(target), folders.expected);
    const sent = mock.seen[1];
    assert.deepEqual([sent?.query, sent?.headers['content-type']], [{ path: 'a' }, 'application/x-tar']);
    folders.checkProgress();
    await assert.rejects(screen.uploadDir(join(sample, 'missing'), 'a'), { code: 'ENOENT' });
    await assert.rejects(screen.uploadDir(join(sample, 'run'), 'a'), { code: 'ENOTDIR' });
  });

  folderTest('a download keeps links, modes and times, and adds to a folder', async (mock, screen, folders) => {
    const { target, progress } = folders;
    const archive = chunked(folders.packedSample());
    mock.answer(archive, archive, chunked(Buffer.alloc(1024)));
    assert.deepEqual(await screen.downloadDir('a', target, { progress }), { path: target, ...sampleCounts });
    assert.equal(describeFolder(target), folders.expected);
    folders.checkProgress();

    const paths = [join(target, 'empty/mine'), join(target, 'run')];
    for (const path of paths) fs.writeFileSync(path, 'mine');
    await screen.downloadDir('a', target);
    assert.equal((await screen.downloadDir('empty', target)).entries, 0);
    assert.deepEqual(
      paths.map((path) => fs.readFileSync(path, 'utf8')),
      ['mine', '#!/bin/sh\n'],
    );
  });

  folderTest('a hostile or damaged archive changes nothing', async (mock, screen, folders) => {
    const before = describeFolder(folders.top);
    for (const [name, archive] of Object.entries(folders.archives().refused)) {
      mock.answer(chunked(archive));
      await assert.rejects(screen.downloadDir('a', folders.target), { code: 'BAD_ARCHIVE' }, name);
    }
    assert.equal(describeFolder(folders.top), before);
  });

  folderTest('links in the target are replaced, and special modes are dropped', async (mock, screen, folders) => {
    const { target, outside } = folders;
    const before = describeFolder(outside);
    fs.mkdirSync(target, 0o700);
    fs.symlinkSync(outside, join(target, 'folder'));
    fs.symlinkSync(join(outside, 'victim'), join(target, 'file'));
    mock.answer(chunked(folders.archives().overLinks));
    const umask = process.umask(0o022);
    await screen.downloadDir('a', target).finally(() => process.umask(umask));
    assert.equal(describeFolder(outside), before);
    const modes = ['.', 'folder', 'folder/victim', 'file'].map((name) => fs.lstatSync(join(target, name)).mode);
    assert.deepEqual(modes, [0o40700, 0o40750, 0o100644, 0o100755]);
  });

  folderTest('a file does not replace a folder', async (mock, screen, folders) => {
    fs.mkdirSync(join(folders.target, 'run/mine'), { recursive: true });
    const before = describeFolder(folders.target);
    mock.answer(chunked(folders.packedSample()));
    await assert.rejects(screen.downloadDir('a', folders.target), { code: 'EEXIST' });
    assert.equal(describeFolder(folders.target), before);
  });

  folderTest('a cut, refused or cancelled download leaves nothing', async (mock, screen, folders) => {
    const [{ target }, archive] = [folders, folders.packedSample()];
    for (const part of [archive, archive.subarray(0, 400_000)]) {
      mock.answer(chunked(part, { cut: true }));
      await assert.rejects(screen.downloadDir('a', target), { name: 'ConnectionLost' });
    }
    mock.answer(refuse('FILE_NOT_FOUND'), chunked(archive));
    await assert.rejects(screen.downloadDir('a', target), { code: 'FILE_NOT_FOUND' });
    const cancel = () => assert.fail('Cancelled');
    await assert.rejects(screen.downloadDir('a', target, { progress: cancel }), /Cancelled/);
    assert.equal(fs.existsSync(target), false);
  });
}
