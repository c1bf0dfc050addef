import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { findInstallation } from '../../adapters/agents/installation/installation.ts';
import { installAgent } from '../../domain/attempt/agent-job.ts';
import { writeLinks, writePrograms } from '../rig/programs.ts';
import { scratch } from '../rig/repo.ts';

/** Lays out a HOME, and gives what is run and what is mounted for a program, relative to it. */
function installed(program, files, links = {}) {
  const home = realpathSync(scratch());
  const contents = Object.entries(files).map(([path, text]) => [path, text.replace('~', home)]);
  writePrograms(home, Object.fromEntries(contents));
  writeLinks(home, links);
  const { path, folders } = findInstallation(join(home, program));
  return { path: relative(home, path), folders: folders.map((one) => relative(home, one)).sort() };
}

function emptyFiles(...paths) {
  return Object.fromEntries(paths.map((path) => [path, '']));
}

test('a global npm package comes without its neighbours', () => {
  const modules = '.nvm/versions/node/v22/lib/node_modules';
  const files = emptyFiles(`${modules}/@a/cli/cli.js`, `${modules}/private/index.js`);
  const { folders } = installed('bin/cli', files, { 'bin/cli': `../${modules}/@a/cli/cli.js` });
  assert.deepEqual(folders, [`${modules}/@a/cli`]);
});

test("Codex's package comes without the login that it was unpacked beside", () => {
  const parts = ['bin/codex', 'bin/codex-code-mode-host', 'codex-package.json'];
  const files = emptyFiles(...parts, 'codex-path/rg', 'auth.json', 'bin/private');
  assert.deepEqual(installed('bin/codex', files).folders, [...parts, 'codex-path']);
});

test('a Codex binary with no package comes with what is its own beside it', () => {
  const files = emptyFiles('codex-x86_64', 'codex-code-mode-host', 'codex-resources/rg', 'notes');
  const { folders } = installed('bin/codex', files, { 'bin/codex': '../codex-x86_64' });
  assert.deepEqual(folders, ['codex-code-mode-host', 'codex-resources', 'codex-x86_64']);
});

test("a shim of pnpm's leads to its package in the store, and to all that it depends on", () => {
  const shim = `#!/bin/sh\n  exec node  "$basedir_abs"/'../global/node_modules/cli/cli.js' "$@"\n`;
  const names = ['cli', 'direct', 'indirect', 'private'];
  const packages = emptyFiles(...names.map((name) => `store/${name}/node_modules/${name}/cli.js`));
  const links = {
    'global/node_modules/cli': '../../store/cli/node_modules/cli',
    'store/cli/node_modules/@a/direct': '../../../direct/node_modules/direct',
    'store/direct/node_modules/indirect': '../../indirect/node_modules/indirect',
    'store/indirect/node_modules/cli': '../../cli/node_modules/cli',
    'store/cli/node_modules/home': '../../..',
    'store/cli/node_modules/gone': '../../gone',
  };
  assert.deepEqual(installed('bin/cli', { 'bin/cli': shim, ...packages }, links), {
    path: 'store/cli/node_modules/cli/cli.js',
    folders: ['cli', 'direct', 'indirect'].map((name) => `store/${name}/node_modules`),
  });
});

test("a shim of pnpm's for a binary leads to that binary", () => {
  const shim = '#!/bin/sh\n"$basedir/global/node_modules/cli/cli.exe"   "$@"\nexit $?\n';
  const { path } = installed('cli', { cli: shim, 'global/node_modules/cli/cli.exe': '' });
  assert.equal(path, 'global/node_modules/cli/cli.exe');
});

test('a script that starts a program by its full path comes with that program', () => {
  const files = {
    '.claude/local/claude': '#!/bin/sh\nexec "~/.claude/local/node_modules/.bin/claude" "$@"\n',
    ...emptyFiles('.claude/local/node_modules/cli/cli.js', '.claude/.credentials.json'),
  };
  const links = { '.claude/local/node_modules/.bin/claude': '../cli/cli.js' };
  assert.deepEqual(installed('.claude/local/claude', files, links), {
    path: '.claude/local/claude',
    folders: ['.claude/local/claude', '.claude/local/node_modules'],
  });
});

test("an agent's Node script does not run on the older Node that a bug asks for", () => {
  const folder = scratch();
  writePrograms(folder, {
    'old/node': '#!/bin/sh\necho old',
    'cli.js': '#!/usr/bin/env node\nconsole.log(process.argv[2])',
  });
  installAgent({
    bug: { settings: { toolchain: { node: '12' } } },
    workspace: { host: { io: folder }, spec: {}, node: process.execPath },
    access: { programs: { paths: { cli: join(folder, 'cli.js') } } },
  });
  const env = { PATH: join(folder, 'old') };
  assert.equal(String(execFileSync(join(folder, 'bin/cli'), ['a b'], { env })), 'a b\n');
});
