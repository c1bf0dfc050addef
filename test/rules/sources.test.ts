import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { digestPath } from '../../cache/path-digest.ts';
import { Bench, calcRepo, OUT } from '../rig/bench.ts';
import { git, Repo, scratch, write } from '../rig/repo.ts';

const NO_MEMO = { get() {}, set: (_, answer) => answer };
const { repo, bugs } = calcRepo();
const benchWith = (project) =>
  new Bench({ repo, bugs: [bugs[0]], project: { suite: false, ...project } });

test('where the history comes from', async (t) => {
  const linked = join(scratch(), 'linked');
  repo.git('worktree', 'add', '-q', '--detach', linked, 'HEAD~2');
  write(linked, { 'lib.js': 'unsaved work' });
  const digests = () => [repo.folder, linked].map((folder) => digestPath(folder, NO_MEMO));
  const original = digests();

  await t.test('a URL works', async () => {
    const bench = benchWith({ repo: pathToFileURL(repo.folder).href });
    assert.equal((await bench.json('arm')).code, 0);
  });

  await t.test('a linked worktree with unsaved work works', async () => {
    const bench = benchWith({ repo: 'https://example.invalid/x' });
    assert.equal((await bench.json('arm', '--repo-dir', linked)).code, 0);
  });

  await t.test('neither is changed', () => assert.deepEqual(digests(), original));
});

describe('a local_only project', () => {
  const project = {
    repo: 'https://example.invalid/x',
    local_only: true,
    repo_subdir: 'src/calc',
    repo_envs: 'ONE, TWO',
  };

  test('with no checkout, the error says how to give one', async () => {
    const { code, errors } = await benchWith(project).json('clone');
    assert.equal(code, 2);
    assert.match(errors[0], /Pass --repo-dir, or set ONE or TWO/);
  });

  test('it is found inside a meta checkout', async () => {
    const meta = new Repo();
    meta.git('submodule', 'add', '-q', repo.folder, 'src/calc');
    assert.equal((await benchWith(project).json('clone', '--repo-dir', meta.folder)).code, 0);
  });

  test('it is found by a variable', async () => {
    const bench = benchWith(project);
    bench.env = { TWO: repo.folder };
    assert.equal((await bench.json('clone')).code, 0);
  });
});

test('a shallow clone is told how to deepen, and then works', async () => {
  const shallow = join(scratch(), 'shallow');
  git('/', 'clone', '-q', '--depth=2', pathToFileURL(repo.folder).href, shallow);
  const bench = benchWith({ repo: shallow });
  assert.match(
    (await bench.json('clone')).bugs[0].detail,
    /shallow clone\. Deepen it: git -C '.*' fetch --unshallow/,
  );
  git(shallow, 'fetch', '-q', '--unshallow');
  assert.equal((await bench.json('clone')).code, 0);
});

const LFS_ID = createHash('sha256').update('large').digest('hex');
const LFS_OBJECT = `.git/lfs/objects/${LFS_ID.slice(0, 2)}/${LFS_ID.slice(2, 4)}/${LFS_ID}`;

/** Its repository has a submodule, an LFS file, and a file that is both tracked and ignored. */
function benchWithUnusualFiles() {
  const inner = new Repo();
  inner.commit({ 'inner.txt': 'from the submodule' });
  const outer = new Repo();
  outer.git('submodule', 'add', '-q', inner.folder, 'vendor/inner');
  outer.commit({ 'ignored.txt': 'tracked' });
  const files = {
    '.gitattributes': 'ignored.txt export-ignore eol=crlf\n*.bin filter=lfs\n',
    '.gitignore': 'ignored.txt\n',
    'data.bin': `version https://git-lfs.github.com/spec/v1\noid sha256:${LFS_ID}\nsize 5\n`,
  };
  const [bug] = calcRepo(files, outer.folder).bugs;
  return new Bench({ repo: outer, bugs: [bug] }).agent('mine');
}

test('the snapshot of a baseline', async (t) => {
  const bench = benchWithUnusualFiles();

  await t.test('an LFS file that cannot be filled in is refused by name', async () => {
    const { errors } = await bench.json('prepare');
    assert.match(errors[0], /Git LFS file data\.bin cannot be filled in/);
  });

  write(bench.repo.folder, { [LFS_OBJECT]: 'large' });
  assert.equal((await bench.json('prepare')).code, 0);
  const { worktree } = bench.readJson(`${OUT}/prepared/calc-b1-mine.json`);

  for (const [title, path, content] of [
    ['a submodule is filled in', 'vendor/inner/inner.txt', 'from the submodule'],
    ['a tracked file is there, even if it is ignored', 'ignored.txt', 'tracked'],
    ['an LFS file is filled in', 'data.bin', 'large'],
  ]) {
    await t.test(title, () => assert.equal(readFileSync(join(worktree, path), 'utf8'), content));
  }

  await t.test('it has one commit, and no remote', () => {
    assert.equal(git(worktree, 'rev-list', '--all', '--count'), '1');
    assert.equal(git(worktree, 'remote'), '');
  });
});
