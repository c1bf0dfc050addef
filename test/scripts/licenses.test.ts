import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readLicenses } from '../../scripts/licenses.ts';
import { ROOT } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

/** Installs a package, and returns the path of one of its source files. */
function installed(path, about, files = {}) {
  const folder = join(scratch(), 'node_modules', path);
  write(folder, { 'package.json': JSON.stringify({ version: '1.0.0', ...about }), ...files });
  return join(folder, 'lib/index.js');
}

test("a nested package's licence and notice are given once", () => {
  const files = { 'LICENCE.md': 'Some terms', NOTICE: 'A notice' };
  const copy = () => installed('outer/node_modules/@scope/inner', { name: '@scope/inner' }, files);
  const text = readLicenses(['bin/bakeoff.ts', copy(), copy()]);
  assert.equal(text.split('@scope/inner 1.0.0\n\nSome terms\n\nA notice').length, 2);
});

test('a package that only declares MIT gets its terms, with the author', () => {
  const file = installed('terse', { name: 'terse', license: 'MIT', author: { name: 'Ada' } });
  assert.match(readLicenses([file]), /terse 1.0.0\n\nBy Ada, .*\n\nPermission is hereby granted/);
});

test('a package with no licence to give is refused by name', () => {
  for (const about of [{}, { license: 'MIT' }, { license: 'UNLICENSED', author: 'Ada' }]) {
    const file = installed('bare', { name: 'bare', ...about }, { LICENSE: '', NOTICE: 'A notice' });
    assert.throws(() => readLicenses([file]), /bare would be bundled, but it has no licence file/);
  }
});

test('the build gives the licences of what it bundles and copies, and not of its own tools', () => {
  const text = readFileSync(join(ROOT, 'dist/LICENSES.txt'), 'utf8');
  for (const name of ['commander', 'ink', 'yoga-layout', '@vscode/tree-sitter-wasm'])
    assert.match(text, new RegExp(`^${name} \\d`, 'm'));
  assert.match(text, /^tree-sitter-rust\n\nMIT License\n\nCopyright \(c\) \d/m);
  assert.ok(text.includes(readFileSync(join(ROOT, 'node_modules/yaml/LICENSE'), 'utf8').trim()));
  assert.doesNotMatch(text, /^esbuild \d/m);
});
