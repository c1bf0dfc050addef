import assert from 'node:assert/strict';
import { chmodSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { capturePatch } from '../../adapters/git/capture.ts';
import { asCheckedOut } from '../../adapters/git/checked-out.ts';
import { Mirror } from '../../adapters/git/mirror.ts';
import { isUnedited, writeSnapshot } from '../../adapters/git/snapshot.ts';
import { listFiles, textFile, writeFiles } from '../../adapters/system/folders.ts';
import { Bench, calcRepo, FIX, nodeTest, states } from '../rig/bench.ts';
import { git, Repo, scratch, write } from '../rig/repo.ts';

const RULES = `* text=auto
*.csv text eol=crlf
*.id ident
*.wide text working-tree-encoding=UTF-16LE-BOM
hidden export-ignore
`;

const wide = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

/** The files named "old" were committed before the rules, so git would now store them otherwise. */
async function makeBaseline() {
  const repo = new Repo();
  repo.commit({ 'old.csv': 'a\r\nb\n', 'old.txt': 'a\r\n', 'old.id': '$Id: 1 $\n' });
  const files = { 'a.csv': 'a\r\n', 'a.id': '$Id$\n', 'a.wide': wide('a\n'), hidden: 'a\n' };
  write(repo.folder, { '.gitattributes': RULES, ...files });
  repo.git('add', '.gitattributes', ...Object.keys(files));
  repo.git('commit', '-qm', 'Add rules');
  const tree = repo.git('rev-parse', 'HEAD^{tree}');
  const mirror = new Mirror(join(scratch(), 'mirror'));
  await mirror.update(repo.folder);
  const folder = join(scratch(), 'snapshot');
  await writeSnapshot(mirror, tree, folder);
  return { repo, mirror, tree, folder };
}

function filesIn(folder) {
  const paths = listFiles(folder, (path) => path === '.git').sort();
  return paths.map((path) => [path, readFileSync(join(folder, path), 'latin1')]);
}

function cloneOf({ folder }) {
  const clone = scratch();
  git(clone, 'clone', '-q', folder, '.');
  return clone;
}

test('a snapshot and an exported tree are what a clone gives', async () => {
  const { repo, mirror, tree, folder } = await makeBaseline();
  const exported = scratch();
  await mirror.checkOut(tree, exported);
  const expected = filesIn(cloneOf(repo));
  assert.deepEqual([filesIn(folder), filesIn(exported)], [expected, expected]);
});

const EDITS = {
  files: { 'a.csv': 'b\n', 'new/b.id': '$Id$ b\n', 'b.wide': 'b\n' },
  rules: { '.gitattributes': 'hidden eol=crlf\n' },
};

for (const [name, files] of Object.entries(EDITS)) {
  test(`edits to ${name} are laid over a snapshot as a clone would give them`, async () => {
    const { repo, mirror, tree, folder } = await makeBaseline();
    const edits = new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]));
    writeFiles(folder, await asCheckedOut(mirror, tree, edits));
    const edited = await mirror.applyEdits(tree, edits);
    const commit = String(await mirror.run(['commit-tree', edited, '-m', 'Edit'])).trim();
    await mirror.run(['update-ref', 'refs/heads/main', commit]);
    assert.notDeepEqual(filesIn(folder), filesIn(cloneOf(repo)));
    assert.deepEqual(filesIn(folder), filesIn(cloneOf(mirror)));
  });
}

test('a patch holds what git would store, and no file that was left alone', async () => {
  const { mirror, tree, folder } = await makeBaseline();
  assert.equal(String((await capturePatch(mirror, tree, folder, [])).patch), '');

  write(folder, { 'a.wide': wide('b\n'), 'b.wide': 'odd', 'b.txt': 'b\r\n', 'old.txt': 'b\r\n' });
  renameSync(join(folder, 'a.id'), join(folder, 'b.id'));
  chmodSync(join(folder, 'a.csv'), 0o755);
  const { patch } = await capturePatch(mirror, tree, folder, []);
  assert.deepEqual(
    Object.fromEntries(await mirror.edits(tree, await mirror.applyPatch(tree, patch))),
    {
      'a.csv': textFile('a\n', '100755'),
      'a.id': null,
      'a.wide': textFile('b\n'),
      'b.id': textFile('$Id$\n'),
      'b.txt': textFile('b\n'),
      'b.wide': textFile('odd'),
      'old.txt': textFile('b\r\n'),
    },
  );
});

test('a snapshot counts as edited once it has a new file or a new commit', async () => {
  const repo = new Repo();
  repo.commit({ a: 'a\n' });
  const [mirror, tree] = [new Mirror(join(repo.folder, '.git')), repo.git('write-tree')];
  const snapshot = join(scratch(), 'snapshot');
  await writeSnapshot(mirror, tree, snapshot);
  assert.equal(await isUnedited(mirror, tree, snapshot), true);
  write(snapshot, { b: 'b\n' });
  assert.equal(await isUnedited(mirror, tree, snapshot), false);
  git(snapshot, 'stash', '-u');
  assert.equal(await isUnedited(mirror, tree, snapshot), false);
});

test('a fixture has the line endings that the fix gave it, and judges an edited CRLF file', async () => {
  const { repo, bugs } = calcRepo({ '.gitattributes': 'lib.js eol=crlf\n' });
  repo.git('checkout', '-q', bugs[0].fix_sha);
  const sheet = "require('node:fs').readFileSync(__dirname + '/sheet.csv', 'utf8')";
  write(repo.folder, {
    '.gitattributes': 'lib.js eol=crlf\n*.csv eol=crlf\n',
    'test/sheet.csv': '2\n',
    'test/add.test.js': nodeTest(['adds a length', `lib.add(${sheet}.length, 2) === 5`]),
  });
  repo.git('add', '-A');
  repo.git('commit', '-q', '--amend', '--no-edit');
  const fix = { fix_sha: repo.git('rev-parse', 'HEAD'), oracle_from_fix: ['test'] };
  const bench = new Bench({ repo, bugs: [{ ...bugs[0], ...fix }] }).agent('mine', FIX);
  assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'solved' });
  assert.doesNotMatch(bench.attempt('mine', { file: 'patch.diff' }), /\r/);
});
