import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import glob from 'fast-glob';
import { ROOT } from '../rig/cli.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const { version, files, scripts } = JSON.parse(read('package.json'));

test("the changelog is shipped, and its top entry is the package's version", () => {
  assert.ok(files.includes('CHANGELOG.md'));
  assert.equal(read('CHANGELOG.md').match(/^## (.*)/m)[1], version);
});

test("the lockfile has the package's version", () => {
  const lockfile = JSON.parse(read('package-lock.json'));
  assert.deepEqual([lockfile.version, lockfile.packages[''].version], [version, version]);
});

test('CI runs every test file', () => {
  const steps = [...read('.ci/run').matchAll(/^step npm (?:run )?(test\S*)$/gm)];
  const commands = steps.map(([, name]) => scripts[name]).join('\n');
  const expanded = commands.replace(/bash (\S+\.sh)/g, (_, script) => read(script));
  const reached = glob.sync(expanded.match(/test\/\S+\.test\.tsx?/g), { cwd: ROOT });
  assert.deepEqual(reached.sort(), glob.sync('test/**/*.test.{ts,tsx}', { cwd: ROOT }).sort());
});
