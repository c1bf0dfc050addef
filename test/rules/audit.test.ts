import assert from 'node:assert/strict';
import { test } from 'node:test';
import { quote } from '../../adapters/text/shell.ts';
import { Bench, calcRepo, nodeTest, OUT, TICKETS } from '../rig/bench.ts';
import { git, Repo } from '../rig/repo.ts';

const findingsOf = ({ findings }) =>
  findings.map(({ name, severity }) => `${name} ${severity}`).join(', ');
const FIX_LINE = 'exports.add = (left, right) => Number(left) + Number(right);';

const ONLY_ORACLE = { suite: false };

/** One subtest for each cell, in order. `expected` maps a title to the findings. */
async function testFindings(t, cells, expected) {
  assert.equal(cells.length, Object.keys(expected).length);
  for (const [index, [title, findings]] of Object.entries(expected).entries()) {
    await t.test(title, () => assert.equal(findingsOf(cells[index]), findings));
  }
}

function bugsWithTickets(bug) {
  const adding = (id, text, more) => ({ ...bug, id, ticket: `${TICKETS.b1} ${text}`, ...more });
  return [
    adding('clean', `It happens in exports.name = () => 'calc' too.`, { fix_source: '.' }),
    adding('sha', `See ${bug.fix_sha.slice(0, 7).toUpperCase()}.`),
    adding('title', 'Make sure that it Adds two\nsmall numbers.'),
    adding('line', FIX_LINE.replaceAll(' ', '')),
    adding('path', 'Look at lib.js.'),
    adding('waived', 'Look at lib.js.', { audit_allow: ['fix-path'] }),
    { ...bug, id: 'thin', ticket: 'Fixes #106' },
    adding('review', '', { needs_review: true }),
  ];
}

test('auditing tickets', async (t) => {
  const { repo, bugs } = calcRepo();
  const bench = new Bench({ repo, bugs: bugsWithTickets(bugs[0]), project: ONLY_ORACLE });
  const { cells, plan } = await bench.agent('mine').json('run');

  await testFindings(t, cells, {
    'a line that the fix did not change may be quoted': '',
    "the fix's commit id blocks": 'fix-sha blocks',
    "a hidden test's title blocks": 'oracle-title blocks',
    'a line of the fix blocks': 'fix-lines blocks',
    "the fixed file's path blocks": 'fix-path blocks',
    'a finding can be waived': 'fix-path waived',
    'a ticket that says too little blocks': 'weak-prompt blocks',
    'a ticket that needs review blocks': 'needs-review blocks',
  });

  await t.test('only cells that nothing blocks are planned', () => {
    const planned = plan.cells.map(({ bug }) => bug);
    assert.deepEqual(planned, ['clean', 'waived']);
  });
});

test('auditing what a candidate brings', async (t) => {
  const bench = Bench.calc({ project: ONLY_ORACLE });
  bench.write({
    'clean/a.txt': 'Number(left)',
    'leaky/deep/a.txt': FIX_LINE,
    'notes.md': nodeTest(['adds two small numbers', 'lib.add(2, 3) === 5']),
  });
  git(bench.folder, 'clone', '-q', '--bare', bench.repo.folder, 'packed/history');
  for (const key of ['clean', 'leaky', 'packed']) bench.agent(key, 'true', { mount: [key] });
  bench.agent('told', 'true', { files: { 'AGENTS.md': 'notes.md' } });
  const { cells } = await bench.json('audit');

  await testFindings(t, cells, {
    'a mount may hold a few words of the fix': '',
    'a mount with a line of the fix blocks': 'fix-lines blocks',
    "a mount with the repository's history blocks": 'fix-object blocks',
    'a file with the oracle blocks': 'oracle-title blocks, oracle-text blocks',
  });
});

function installing(text) {
  return `mkdir -p node_modules/calc && printf %s ${quote(text)} > node_modules/calc/lib.js`;
}

test('auditing installed dependencies', async (t) => {
  const { repo, bugs } = calcRepo();
  const [bug] = bugs;
  const listed = [
    { ...bug, id: 'later', install: installing(repo.git('show', `${bug.fix_sha}:lib.js`)) },
    { ...bug, id: 'commonplace', install: installing(`// other\n${FIX_LINE}\n// code`) },
  ];
  const bench = new Bench({ repo, bugs: listed, project: ONLY_ORACLE });
  const { cells } = await bench.agent('mine').json('audit');

  await testFindings(t, cells, {
    'a later release of the project blocks': 'fix-in-dependency blocks',
    "one of the fix's lines alone is no finding": '',
  });
});

test('auditing a name that the fix introduces', async (t) => {
  const repo = new Repo();
  repo.commit({ 'lib.js': '' });
  const fix_sha = repo.commit({
    'lib.js': 'exports.addAll = ([l, r]) => l + r;',
    'test/a.test.js': nodeTest(['sums', 'lib.addAll([2, 3]) === 5']),
  });
  const bug = (id, ticket) => ({ id, fix_sha, ticket, oracle_from_fix: 'test' });
  const bugs = [bug('told', `${TICKETS.b1} Call it addAll.`), bug('untold', TICKETS.b1)];
  const bench = new Bench({ repo, bugs, project: ONLY_ORACLE });
  const { code, cells } = await bench.agent('mine').json('audit');

  await testFindings(t, cells, {
    'a ticket may state a name that the oracle needs': '',
    'an oracle that alone has the name is called unfair': 'unfair-oracle blocks',
  });

  await t.test('that fails the audit', () => assert.equal(code, 1));
});

test("a global or a package's name is no need of the oracle", async () => {
  const repo = new Repo();
  repo.commit({ 'lib.js': 'exports.add = () => 0;' });
  const loads = "const strictly = require('node:assert');\n";
  const uses = '(strictly(true), structuredClone(5))';
  const fix_sha = repo.commit({
    'lib.js': `${loads}exports.add = () => ${uses};`,
    'test/a.test.js': loads + nodeTest(['sums', `lib.add(2, 3) === ${uses}`]),
  });
  const bugs = [{ id: 'b1', fix_sha, ticket: TICKETS.b1, oracle_from_fix: 'test' }];
  const { cells } = await new Bench({ repo, bugs, project: ONLY_ORACLE })
    .agent('mine')
    .json('audit');
  assert.deepEqual(cells[0].findings, []);
});

test('an error code that only the fix and the oracle have is called unfair', async () => {
  const repo = new Repo();
  repo.commit({ 'lib.js': 'exports.add = () => 0;' });
  const fix_sha = repo.commit({
    'lib.js': "exports.add = () => 'E_TOO_BIG';",
    'test/a.test.js': nodeTest(['sums', "lib.add(2, 3) === 'E_TOO_BIG'"]),
  });
  const bugs = [{ id: 'b1', fix_sha, ticket: TICKETS.b1, oracle_from_fix: 'test' }];
  const bench = new Bench({ repo, bugs, project: ONLY_ORACLE }).agent('mine');
  const { cells } = await bench.json('audit');
  assert.equal(findingsOf(cells[0]), 'unfair-oracle blocks');
  assert.match(cells[0].findings[0].message, /: E_TOO_BIG\. State/);
});

test('no tag, stash, reflog entry or cherry-pick brings the fix into the worktree', async () => {
  const bench = Bench.calc({ project: ONLY_ORACLE }).agent('mine');
  const { repo, bugs } = bench;
  repo.git('tag', '-a', '-m', 'release', 'v1', bugs[0].fix_sha);
  repo.git('checkout', '-q', '-b', 'backport', `${bugs[0].fix_sha}^`);
  repo.git('cherry-pick', '-n', bugs[0].fix_sha);
  repo.git('stash');
  repo.git('cherry-pick', '-x', bugs[0].fix_sha);
  await bench.cli('audit');
  const { worktree } = bench.readJson(`${OUT}/prepared/calc-b1-mine.json`);
  const objects = git(worktree, 'cat-file', '--batch-all-objects', '--batch');
  assert.match(objects, /left - right/);
  assert.doesNotMatch(objects, /Number|adds two|Fix add/);
});

test('a word in an example inside a block comment is not a name that the oracle needs', async () => {
  const repo = new Repo();
  repo.commit({ 'lib.js': 'exports.add = (l, r) => l - r;' });
  const fix_sha = repo.commit({
    'lib.js': '/**\nFor example:\nadd({ scores: 1 });\n*/\nexports.add = (l, r) => l + r;',
    'test/a.test.js': nodeTest(['sums', 'lib.add(...{ scores: [2, 3] }.scores) === 5']),
  });
  const bugs = [{ id: 'b1', fix_sha, ticket: TICKETS.b1, oracle_from_fix: 'test' }];
  const { cells } = await new Bench({ repo, bugs, project: ONLY_ORACLE })
    .agent('mine')
    .json('audit');
  assert.deepEqual([cells[0].state, cells[0].findings], ['ready', []]);
});
