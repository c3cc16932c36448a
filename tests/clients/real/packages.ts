import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { it } from 'node:test';
import { all } from '../typescript/mock';
import type { Rig } from './Rig';

/** The first block in that language, of the README if it has one. */
function example(language: string): string {
  const pages = ['README.md', 'docs/clients.md'].map((path) => readFileSync(path, 'utf8')).join('');
  const code = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'ms').exec(pages)?.[1];
  assert.ok(code, `There is no ${language} example.`);
  return code;
}

/** Puts the TypeScript client's dependencies where npm would, so that it needs no registry. */
function copyDependencies(folder: string): void {
  const found = execFileSync('npm', ['query', '#tar, #tar *, :root > #ws'], { cwd: 'dashboard', encoding: 'utf8' });
  for (const { location } of JSON.parse(found) as { location: string }[]) {
    cpSync(join('dashboard', location), join(folder, location), { recursive: true });
  }
}

export function packageTests(rig: Rig): void {
  async function runExample(language: string, program: string, file: string) {
    const code = example(language);
    const typed = /\.type\(["'](.+?)["']/.exec(code)?.[1];
    writeFileSync(join(rig.folder, file), code);
    const output = await rig.run(program, file);
    assert.ok(typed && output.includes(typed), `The tree lacks the typed text:\n${output}`);
    assert.deepEqual(await all(rig.client.screens()), []);
  }

  void it('both clients are packaged, and install offline with their types', async () => {
    const [wheel = '', tarball = ''] = (await rig.run(resolve('clients/package'), 'packages')).split('\n');
    await rig.run('/usr/bin/python3', '-m', 'pip', 'install', '--no-index', '--no-deps', '--target', 'python', wheel);
    writeFileSync(join(rig.folder, 'package.json'), '{}');
    copyDependencies(rig.folder);
    await rig.run('npm', 'install', '--offline', '--no-audit', '--no-fund', tarball);
    const installed = (path: string) => readFileSync(join(rig.folder, path), 'utf8');
    assert.equal(installed('python/screenhost/py.typed'), '');
    assert.match(installed('node_modules/screenhost/dist/screen.d.ts'), /class Screen/);
    const metadata = `python/screenhost-${wheel.split('-').at(-4) ?? ''}.dist-info/METADATA`;
    assert.match(installed(metadata), /^Requires-Dist: wsproto/m);
    // npm has removed each package that the client does not ask for.
    const modules = ['pack', 'unpack', 'tunnel'].map((name) => `import './node_modules/screenhost/dist/${name}.js';`);
    await rig.run(process.execPath, '--input-type=module', '--eval', modules.join(''));
  });

  void it("Python runs the README's example", () => runExample('python', '/usr/bin/python3', 'example.py'));
  void it("Node runs the README's example", () => runExample('js', process.execPath, 'example.mjs'));
}
