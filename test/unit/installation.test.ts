import assert from 'node:assert/strict';
import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { findInstallation } from '../../adapters/agents/installation/installation.ts';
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
