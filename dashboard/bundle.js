// Usage: node bundle.js SITE. Writes the pages to SITE, with the packages installed in the current folder.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import process from 'node:process';
import { fileURLToPath, URL } from 'node:url';

const source = fileURLToPath(new URL('.', import.meta.url));
const site = resolve(process.argv[2]);
const esbuild = createRequire(resolve('package.json'))('esbuild');

cpSync(join(source, 'static'), site, { recursive: true });

await esbuild.build({
  entryPoints: { app: join(source, 'src/main.tsx'), view: join(source, 'src/viewer/main.tsx') },
  outdir: join(site, 'assets'),
  // An alias is looked up from the current folder, and not from the file that imports it.
  alias: { preact: 'preact', '@novnc/novnc': '@novnc/novnc' },
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['es2022', 'chrome111', 'firefox115', 'safari16.4'],
  banner: { js: '/*! Includes Preact, noVNC and pako. See licenses.txt. */' },
  logLevel: 'warning',
});

const notices = [
  'preact/LICENSE',
  '@novnc/novnc/LICENSE.txt',
  '@novnc/novnc/AUTHORS',
  '@novnc/novnc/docs/LICENSE.MPL-2.0',
  '@novnc/novnc/vendor/pako/LICENSE',
].map((name) => `==== ${name} ====\n\n${readFileSync(join('node_modules', name), 'utf8')}`);
const des = readFileSync('node_modules/@novnc/novnc/core/crypto/des.js', 'utf8');
writeFileSync(
  join(site, 'assets/licenses.txt'),
  [
    'noVNC is included unchanged. Its source is at https://github.com/novnc/noVNC.\n',
    ...notices,
    `==== @novnc/novnc/core/crypto/des.js ====\n\n${des.slice(0, des.indexOf('*/') + 2)}\n`,
  ].join('\n'),
);
