import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { digestPath } from '../../cache/path-digest.ts';
import { Bench, calcRepo, OUT } from '../rig/bench.ts';
import { git, Repo, scratch, write } from '../rig/repo.ts';

const NO_MEMO = { get() {}, set: (_, answer) => answer };
const { repo, bugs } = calcRepo();
const benchWith = (project) => new Bench({ repo, bugs: [bugs[0]], project });

test('a URL, a linked worktree and a dirty checkout all serve, and none is changed', async () => {
  const linked = join(scratch(), 'linked');
  repo.git('worktree', 'add', '-q', '--detach', linked, 'HEAD~2');
  write(linked, { 'lib.js': 'unsaved work' });
  const before = [repo.folder, linked].map((folder) => digestPath(folder, NO_MEMO));
  assert.equal((await benchWith({ repo: pathToFileURL(repo.folder).href }).json('arm')).code, 0);
  assert.equal((await benchWith({ repo: 'https://example.invalid/x' }).json('arm', '--repo-dir', linked)).code, 0);
  assert.deepEqual(
    [repo.folder, linked].map((folder) => digestPath(folder, NO_MEMO)),
    before,
  );
});

test('a local_only project is found in a meta checkout, or by a variable', async () => {
  const meta = new Repo();
  meta.git('submodule', 'add', '-q', repo.folder, 'src/calc');
  const project = {
    repo: 'https://example.invalid/x',
    local_only: true,
    repo_subdir: 'src/calc',
    repo_envs: 'ONE, TWO',
  };
  const lacking = await benchWith(project).json('clone');
  assert.equal(lacking.code, 2);
  assert.match(lacking.errors[0], /Pass --repo-dir, or set ONE or TWO/);
  assert.equal((await benchWith(project).json('clone', '--repo-dir', meta.folder)).code, 0);
  const direct = Object.assign(benchWith(project), { env: { TWO: repo.folder } });
  assert.equal((await direct.json('clone')).code, 0);
});

test('a shallow clone is told how to deepen, and then works', async () => {
  const shallow = join(scratch(), 'shallow');
  git('/', 'clone', '-q', '--depth=2', pathToFileURL(repo.folder).href, shallow);
  const bench = benchWith({ repo: shallow });
  assert.match((await bench.json('clone')).bugs[0].detail, /shallow clone\. Deepen it: git -C '.*' fetch --unshallow/);
  git(shallow, 'fetch', '-q', '--unshallow');
  assert.equal((await bench.json('clone')).code, 0);
});

test('a snapshot is the exact tree, with submodules and LFS files filled in or refused by name', async () => {
  const inner = new Repo();
  inner.commit({ 'inner.txt': 'from the submodule' });
  const oid = createHash('sha256').update('large').digest('hex');
  const outer = new Repo();
  outer.git('submodule', 'add', '-q', inner.folder, 'vendor/inner');
  outer.commit({ 'ignored.txt': 'tracked' });
  const files = {
    '.gitattributes': 'ignored.txt export-ignore eol=crlf\n*.bin filter=lfs\n',
    '.gitignore': 'ignored.txt\n',
    'data.bin': `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize 5\n`,
  };
  const made = calcRepo(files, outer.folder);
  const bench = new Bench({ repo: outer, bugs: [made.bugs[0]] }).agent('mine');
  assert.match((await bench.json('prepare')).errors[0], /Git LFS file data\.bin cannot be filled in/);

  write(outer.folder, { [`.git/lfs/objects/${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`]: 'large' });
  assert.equal((await bench.json('prepare')).code, 0);
  const { worktree } = bench.readJson(`${OUT}/prepared/calc-b1-mine.json`);
  const contents = ['vendor/inner/inner.txt', 'ignored.txt', 'data.bin'].map((path) =>
    readFileSync(join(worktree, path), 'utf8'),
  );
  assert.deepEqual(contents, ['from the submodule', 'tracked', 'large']);
  assert.deepEqual([git(worktree, 'rev-list', '--all', '--count'), git(worktree, 'remote')], ['1', '']);
});
