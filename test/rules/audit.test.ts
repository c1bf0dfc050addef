import assert from 'node:assert/strict';
import { test } from 'node:test';
import { quote } from '../../adapters/shell.ts';
import { Bench, calcRepo, nodeTest, OUT, TICKETS } from '../rig/bench.ts';
import { git, Repo } from '../rig/repo.ts';

const findingsOf = ({ findings }) => findings.map(({ name, severity }) => `${name} ${severity}`).join(', ');
const FIX_LINE = 'exports.add = (left, right) => Number(left) + Number(right);';

test('a ticket that gives the answer away is blocked, unless that finding is waived', async () => {
  const { repo, bugs } = calcRepo();
  const tickets = {
    clean: [`It happens in exports.name = () => 'calc' too.`, '', { fix_source: '.' }],
    sha: [`See ${bugs[0].fix_sha.slice(0, 7).toUpperCase()}.`, 'fix-sha blocks'],
    title: ['Make sure that it Adds two\nsmall numbers.', 'oracle-title blocks'],
    line: [FIX_LINE.replaceAll(' ', ''), 'fix-lines blocks'],
    path: ['Look at lib.js.', 'fix-path blocks'],
    waived: ['Look at lib.js.', 'fix-path waived', { audit_allow: ['fix-path'] }],
    thin: ['', 'weak-prompt blocks', { ticket: 'Fixes #106' }],
    review: ['', 'needs-review blocks', { needs_review: true }],
  };
  const listed = Object.entries(tickets).map(([id, [text, , more]]) => ({
    ...bugs[0],
    id,
    ticket: `${TICKETS.b1} ${text}`,
    ...more,
  }));
  const result = await new Bench({ repo, bugs: listed }).agent('mine').json('run');
  assert.deepEqual(
    result.cells.map(findingsOf),
    Object.values(tickets).map(([, expected]) => expected),
  );
  assert.deepEqual(
    result.plan.cells.map(({ bug }) => bug),
    ['clean', 'waived'],
  );
});

test('what a candidate brings is audited by its content', async () => {
  const bench = Bench.calc();
  bench.write({
    'clean/a.txt': 'Number(left)',
    'leaky/deep/a.txt': FIX_LINE,
    'notes.md': nodeTest(['adds two small numbers', 'lib.add(2, 3) === 5']),
  });
  git(bench.folder, 'clone', '-q', '--bare', bench.repo.folder, 'packed/history');
  for (const key of ['clean', 'leaky', 'packed']) bench.agent(key, 'true', { mount: [key] });
  bench.agent('told', 'true', { files: { 'AGENTS.md': 'notes.md' } });
  const { cells } = await bench.json('audit');
  assert.deepEqual(cells.map(findingsOf), [
    '',
    'fix-lines blocks',
    'fix-object blocks',
    'oracle-title blocks, oracle-text blocks',
  ]);
});

test("a later release in the layer is found, and one of the fix's lines alone is not", async () => {
  const { repo, bugs } = calcRepo();
  const installing = (text) => `mkdir -p node_modules/calc && printf %s ${quote(text)} > node_modules/calc/lib.js`;
  const layers = {
    later: repo.git('show', `${bugs[0].fix_sha}:lib.js`),
    commonplace: `// other\n${FIX_LINE}\n// code`,
  };
  const listed = Object.entries(layers).map(([id, text]) => ({ ...bugs[0], id, install: installing(text) }));
  const { cells } = await new Bench({ repo, bugs: listed }).agent('mine').json('audit');
  assert.deepEqual(cells.map(findingsOf), ['fix-in-dependency blocks', '']);
});

test('a name that the fix introduces is reported in the ticket, and unfair when only the oracle has it', async () => {
  const repo = new Repo();
  repo.commit({ 'lib.js': '' });
  const oracle = nodeTest(['sums', 'lib.addAll([2, 3]) === 5']);
  const fix_sha = repo.commit({ 'lib.js': 'exports.addAll = ([l, r]) => l + r;', 'test/a.test.js': oracle });
  const bug = (id, ticket) => ({ id, fix_sha, ticket, oracle_from_fix: 'test' });
  const bugs = [bug('told', `${TICKETS.b1} Call it addAll.`), bug('untold', TICKETS.b1)];
  const result = await new Bench({ repo, bugs }).agent('mine').json('audit');
  assert.deepEqual([result.code, ...result.cells.map(findingsOf)], [0, 'fix-name warns', 'unfair-oracle warns']);
});

test('no tag, stash, reflog entry or cherry-pick brings an object of the fix into the worktree', async () => {
  const bench = Bench.calc().agent('mine');
  const { repo, bugs } = bench;
  repo.git('tag', '-a', '-m', 'release', 'v1', bugs[0].fix_sha);
  repo.git('checkout', '-q', '-b', 'backport', `${bugs[0].fix_sha}^`);
  repo.git('cherry-pick', '-n', bugs[0].fix_sha);
  repo.git('stash');
  repo.git('cherry-pick', '-x', bugs[0].fix_sha);
  await bench.cli('audit');
  const objects = git(
    bench.readJson(`${OUT}/prepared/calc-b1-mine.json`).worktree,
    'cat-file',
    '--batch-all-objects',
    '--batch',
  );
  assert.match(objects, /left - right/);
  assert.doesNotMatch(objects, /Number|adds two|Fix add/);
});
