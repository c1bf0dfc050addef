import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { capturePatch } from '../../adapters/git/capture.ts';
import { Repository } from '../../adapters/git/repository.ts';
import { leftOutFields } from '../../domain/attempt/record.ts';
import { Repo, write } from '../rig/repo.ts';

const BASELINE = { '.gitignore': 'lib\ndist\n*.log\n', 'src/a.js': 'old\n' };

/** Captures `files`, written over the baseline. `paths` are those that the patch changes. */
async function capture(files, { forced = [], foreign = [], tracked = {} } = {}) {
  const repo = new Repo();
  repo.commit(tracked);
  const baseline = repo.commit(BASELINE);
  write(repo.folder, files);
  if (forced.length > 0) repo.git('add', '-f', ...forced);
  const repository = new Repository(join(repo.folder, '.git'));
  const result = await capturePatch(repository, baseline, repo.folder, foreign);
  const headers = String(result.patch).matchAll(/^diff --git a\/(\S+)/gm);
  return { ...result, paths: [...headers].map(([, path]) => path) };
}

const IGNORED_OUTPUT = { 'dist/lib/d.js': '', 'dist/index.js': '', 'debug.log': '' };

/** What the agent wrote, all of which belongs in the patch. */
const MEANT = {
  'the agent narrowed the rule': { '.gitignore': '/lib\ndist\n*.log\n', 'src/lib/d.js': '' },
  'changed source imports it, or imports what does': {
    'src/a.js': "require('./lib/d'); // not dist\n",
    'src/lib/d.js': "require('./e.json');\n",
    'src/lib/e.json': '{}',
  },
  'the agent ignores everything': {
    '.gitignore': '*\n',
    'src/b.js': "import d from './lib';\n",
    'src/lib/index.js': '',
  },
  'Python imports it': {
    'src/b.py': 'from .lib import (\n  d,\n)\n',
    'src/lib/__init__.py': '',
    'src/lib/d.py': '',
  },
  'Go imports its package': { 'b.go': 'import "example.com/m/lib"\n', 'lib/d.go': '' },
};

for (const [name, files] of Object.entries(MEANT)) {
  test(`ignored source is kept, and ignored output is not, when ${name}`, async () => {
    const { paths } = await capture({ ...files, ...IGNORED_OUTPUT });
    assert.deepEqual(paths, Object.keys(files).sort());
  });
}

test('an ignored file that the agent added by force is kept', async () => {
  const { paths } = await capture({ 'lib/d.js': '', 'lib/e.js': '' }, { forced: ['lib/d.js'] });
  assert.deepEqual(paths, ['lib/d.js']);
});

test('deleting the ignore rules asks for no output', async () => {
  const { paths } = await capture({ '.gitignore': null, ...IGNORED_OUTPUT });
  assert.deepEqual(paths, ['.gitignore']);
});

const ELF = Buffer.from('\x7fELF\x02\x01\x01\0', 'latin1');
const PIP = { 'six-1.dist-info/RECORD': 'six.py,sha256=x,1\n', 'six.py': '' };

/** What each tool leaves in the folder that it is given. */
const OUTPUT = {
  virtualenv: { 'pyvenv.cfg': '', 'bin/tool': '', 'lib/python3.12/site-packages/a.py': '' },
  conda: { 'conda-meta/history': '', 'ssl/cert.pem': '' },
  cargo: { 'CACHEDIR.TAG': '', 'debug/build/out.rs': '' },
  pip: PIP,
  Maven: { 'maven-status/a.lst': '', 'generated-sources/A.java': '' },
  Gradle: { 'classes/java/main/A.class': '', 'reports/a.js': '' },
  CMake: { 'CMakeCache.txt': '', 'CMakeFiles/a.c': '', 'config.h': '' },
  'go build': { README: '', [`0a/${'0a'.repeat(32)}-d`]: '' },
  'go mod': { 'cache/download/a.org/b/@v/list': '', 'a.org/b@v1.0.0/b.go': '' },
  coverage: { 'lcov.info': '', 'lcov-report/sorter.js': '' },
  tsc: { 'a.js': '', 'a.js.map': '' },
  'a compiler': { program: ELF, 'a.o': '', 'A.class': '' },
};

function below(folder, files) {
  const entries = Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]);
  return Object.fromEntries(entries);
}

for (const [tool, files] of Object.entries(OUTPUT)) {
  test(`the output of ${tool} is left out under any name`, async () => {
    const { paths } = await capture({ ...below('any', files), 'src/b.js': '' });
    assert.deepEqual(paths, ['src/b.js']);
  });
}

for (const tool of ['virtualenv', 'pip', 'CMake']) {
  test(`new source is kept where ${tool} wrote among tracked files`, async () => {
    const { paths } = await capture(below('src', { ...OUTPUT[tool], 'b.py': '' }));
    const others = paths.filter((path) => path !== 'src/config.h');
    assert.deepEqual(others, ['src/b.py']);
  });
}

test('new source is kept beside installed packages in a new folder', async () => {
  const { paths } = await capture(below('any', { ...PIP, 'mine.py': '' }));
  assert.deepEqual(paths, ['any/mine.py']);
});

test('new source is kept in the folders of a virtualenv', async () => {
  const files = { ...OUTPUT.virtualenv, 'bin/mine.py': '', 'lib/mine.py': '' };
  const { paths } = await capture(below('any', files), { forced: ['any/lib/mine.py'] });
  assert.deepEqual(paths, ['any/bin/mine.py', 'any/lib/mine.py']);
});

test('imported source is kept in a folder that is marked as output', async () => {
  const files = below('any', { ...OUTPUT.cargo, 'd.js': '' });
  const { paths } = await capture({ ...files, 'src/a.js': "require('../any/d');\n" });
  assert.deepEqual(paths, ['any/d.js', 'src/a.js']);
});

const MB = 2 ** 20;

test('past the limit, the largest new files are left out until the patch fits', async () => {
  const files = { large: 'a'.repeat(7 * MB), medium: 'a'.repeat(4 * MB), 'src/a.js': 'new\n' };
  const { paths, oversized } = await capture(files);
  assert.deepEqual([paths, oversized], [['medium', 'src/a.js'], ['large']]);
});

test('the limit is on the patch, which is longer than its files', async () => {
  const { paths } = await capture({ lines: 'a\n'.repeat(4 * MB), small: '' });
  assert.deepEqual(paths, ['small']);
});

test('a patch whose tracked changes alone are past the limit is kept whole', async () => {
  const { paths } = await capture({ 'src/a.js': 'a'.repeat(11 * MB), 'src/b.js': 'new\n' });
  assert.deepEqual(paths, ['src/a.js', 'src/b.js']);
});

test('large changes to tracked files take no room from new ones', async () => {
  const { paths } = await capture({ 'src/a.js': 'a'.repeat(9 * MB), data: 'a'.repeat(2 * MB) });
  assert.deepEqual(paths, ['data', 'src/a.js']);
});

test('a moved file is kept, whatever its name or size, and a copy of it is not', async () => {
  const files = { 'a.log': 'log', 'b.so': ELF, 'c.txt': 'text', large: 'a'.repeat(11 * MB) };
  const { paths } = await capture(
    { old: null, ...below('new', files), 'dist/c.txt': 'text' },
    { tracked: below('old', files) },
  );
  assert.deepEqual(paths, Object.keys({ ...below('new', files), ...below('old', files) }));
});

for (const folder of ['cmd/lib', 'packages/node_modules/own']) {
  test(`new source is kept beside the source that is tracked in ${folder}`, async () => {
    const tracked = below(folder, { 'main.go': '' });
    const { paths } = await capture(below(folder, { 'more.go': '', 'a.log': '' }), { tracked });
    assert.deepEqual(paths, [`${folder}/more.go`]);
  });
}

test('a name that git does not allow is listed as left out', async () => {
  const { paths, leftOut } = await capture({ 'git~1': '', 'src/b.js': '' });
  assert.deepEqual(paths, ['src/b.js']);
  assert.deepEqual(leftOut, [{ path: 'git~1', reason: 'git does not allow its name' }]);
});

test('a patch applies where the name of a folder ends with a space', async () => {
  const repo = new Repo();
  const baseline = repo.commit(BASELINE);
  const left = repo.commit({ 'é /empty': '', 'é /text': 'a\n', 'é /binary': '\0' });
  const repository = new Repository(join(repo.folder, '.git'));
  const { patch } = await capturePatch(repository, baseline, repo.folder, []);
  assert.deepEqual(
    await repository.changes(left, await repository.applyPatch(baseline, patch)),
    [],
  );
});

test('a line break in a name does not mix up the texts of files', async () => {
  const repo = new Repo();
  const files = { 'a\nb': 'first', 'c\r': 'second', d: 'third' };
  const tree = repo.commit(files);
  const repository = new Repository(join(repo.folder, '.git'));
  const texts = await repository.texts(tree, ['no\nsuch', ...Object.keys(files)]);
  assert.deepEqual(Object.fromEntries(texts), files);
});

test('what is left out is listed with its reason, a folder as one entry', async () => {
  const files = { ...below('env', OUTPUT.virtualenv), ...IGNORED_OUTPUT, 'src/a.o': '' };
  const { leftOut } = await capture(files);
  assert.deepEqual(leftOut, [
    { path: 'debug.log', reason: 'ignored by the repository' },
    { path: 'dist/', reason: 'ignored by the repository' },
    { path: 'env/', reason: 'a virtual environment' },
    { path: 'src/a.o', reason: 'build output' },
  ]);
});

test('caches of running tests, and what was there before, are not listed', async () => {
  const files = { 'src/__pycache__/a.pyc': '', '.pytest_cache/CACHEDIR.TAG': '', 'dist/a': '' };
  const { leftOut } = await capture(files, { foreign: ['dist'] });
  assert.deepEqual(leftOut, []);
});

test('a long list is cut, with a count of the rest', () => {
  const leftOut = Array.from({ length: 53 }, (_, index) => ({ path: `${index}`, reason: 'any' }));
  const { left_out, left_out_more } = leftOutFields(leftOut);
  assert.deepEqual([left_out.length, left_out_more], [50, 3]);
});

test('a file of the baseline whose name is not UTF-8 counts as unchanged', async () => {
  const repo = new Repo();
  writeFileSync(Buffer.concat([Buffer.from(repo.folder), Buffer.from('/caf\xe9', 'latin1')]), '');
  const baseline = repo.commit(BASELINE);
  const repository = new Repository(join(repo.folder, '.git'));
  const { patch, leftOut } = await capturePatch(repository, baseline, repo.folder, []);
  assert.deepEqual([String(patch), leftOut], ['', []]);
});
