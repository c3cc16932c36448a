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

// The content security policy refuses style elements and style attributes, and xterm.js has no option to do without
// them. These edits make it set the same styles through the CSS object model, which the policy allows.
const xtermEdits = [
  // src/terminal/AdoptedStyle.ts defines this element.
  ['.createElement("style")', '.createElement("adopted-style")'],
  ['.setAttribute("style",', '.style.cssText=('],
];

function withoutInlineStyles({ path }) {
  let contents = readFileSync(path, 'utf8');
  for (const [from, to] of xtermEdits) {
    if (!contents.includes(from)) throw new Error(`xterm.js no longer has ${from}. See how it sets styles now.`);
    contents = contents.replaceAll(from, to);
  }
  return { contents };
}

await esbuild.build({
  entryPoints: {
    app: join(source, 'src/main.tsx'),
    view: join(source, 'src/viewer/main.tsx'),
    emulator: join(source, 'src/terminal/emulator.ts'),
  },
  // The dashboard loads this entry point when a terminal is first opened.
  external: ['./emulator.js'],
  plugins: [{ name: 'xterm', setup: (build) => build.onLoad({ filter: /\/xterm\.mjs$/ }, withoutInlineStyles) }],
  outdir: join(site, 'assets'),
  // An alias is looked up from the current folder, and not from the file that imports it.
  alias: Object.fromEntries(['preact', '@novnc/novnc', '@xterm/xterm', '@xterm/addon-fit'].map((name) => [name, name])),
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['es2022', 'chrome111', 'firefox115', 'safari16.4'],
  banner: { js: '/*! Includes Preact, noVNC, pako and xterm.js. See licenses.txt. */' },
  logLevel: 'warning',
});

const notices = [
  'preact/LICENSE',
  '@novnc/novnc/LICENSE.txt',
  '@novnc/novnc/AUTHORS',
  '@novnc/novnc/docs/LICENSE.MPL-2.0',
  '@novnc/novnc/vendor/pako/LICENSE',
  '@xterm/xterm/LICENSE',
  '@xterm/addon-fit/LICENSE',
].map((name) => `==== ${name} ====\n\n${readFileSync(join('node_modules', name), 'utf8')}`);
const des = readFileSync('node_modules/@novnc/novnc/core/crypto/des.js', 'utf8');
writeFileSync(
  join(site, 'assets/licenses.txt'),
  [
    'noVNC is included unchanged. Its source is at https://github.com/novnc/noVNC.\n',
    'xterm.js is changed only in how it sets styles. Parts of it are Copyright (c) Microsoft Corporation, under its licence.\n',
    ...notices,
    `==== @novnc/novnc/core/crypto/des.js ====\n\n${des.slice(0, des.indexOf('*/') + 2)}\n`,
  ].join('\n'),
);
