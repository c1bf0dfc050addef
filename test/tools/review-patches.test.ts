import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { Bench, FIX, OUT } from '../rig/bench.ts';
import { bakeoff, needs } from '../rig/cli.ts';
import { assertFields } from '../rig/fields.ts';
import { git, scratch } from '../rig/repo.ts';
import { Terminal } from '../rig/terminal.ts';

const NAMES = /alpha|beta|gamma|delta/;
const bench = Bench.oracleOnly()
  .agent('alpha')
  .agent('beta', `${FIX}; echo 'console.log(1);' >> lib.js`)
  .agent('gamma')
  .agent('delta', 'true');

before(() => bench.runAll('--candidate', 'alpha,beta,gamma,delta,reference'));

/** A copy of what a team commits. */
function copyOfBench() {
  const folder = scratch();
  for (const path of ['projects', 'candidates.yaml', '.artifacts/attempts'])
    cpSync(bench.path(path), join(folder, path), { recursive: true });
  return folder;
}

async function listIn(folder, ...args) {
  return JSON.parse((await bakeoff(folder, ['review', '--patches', '--json', ...args])).stdout);
}

test('the list has each solved patch once, flagged ones first, and names nobody', async () => {
  const [{ patches }, { text }] = [
    await listIn(bench.folder),
    await bench.cli('review', '--patches'),
  ];
  assert.deepEqual(
    patches.map(({ state }) => state),
    ['flagged', 'unread'],
  );
  assert.doesNotMatch(JSON.stringify(patches) + text, NAMES);
});

test('a rejection needs a reason, and a patch that exists', async () => {
  assert.match((await listIn(bench.folder, '--reject', 'abc')).error, /needs a --reason/);
  assert.match((await listIn(bench.folder, '--accept', 'abc')).error, /No solved patch/);
});

test('decisions from two clones merge, and reach the report', async () => {
  const [ours, theirs] = [copyOfBench(), scratch()];
  git(ours, 'init', '-q', '-b', 'main');
  const commit = (folder) => {
    git(folder, 'add', 'projects', 'candidates.yaml', '.artifacts/attempts');
    git(folder, 'commit', '-qm', 'Evidence');
  };
  commit(ours);
  git(theirs, 'clone', '-q', ours, '.');
  const [flagged, plain] = (await listIn(ours)).patches;
  await listIn(ours, '--accept', flagged.id);
  await listIn(theirs, '--accept', plain.id);
  await listIn(theirs, '--reject', flagged.id, '--reason', 'It prints');
  for (const folder of [ours, theirs]) commit(folder);
  git(ours, 'pull', '-q', '--no-rebase', '--no-edit', theirs, 'main');

  const { patches } = await listIn(ours);
  assertFields(patches[0], { state: 'rejected', reason: 'It prints', candidates: ['beta'] });
  assertFields(patches[1], { state: 'accepted', candidates: ['alpha', 'gamma'] });
});

test('the screen rejects and accepts, and then says whose they were', needs('tmux'), async (t) => {
  const terminal = new Terminal(bench.folder, ['review', '--patches'], { env: bench.variables });
  t.after(() => terminal.close());
  await terminal.shows(/flagged +1 of 2[\s\S]*Adding two[\s\S]*Flag leftover at lib\.js:4/);
  assert.match(terminal.screen(), /Number\(left\)/);
  assert.doesNotMatch(terminal.screen(), NAMES);
  terminal.keys('r');
  await terminal.shows(/Why\?/);
  terminal.keys('Enter');
  await terminal.shows(/Type a reason/);
  terminal.keys('a quiet library', 'Enter');
  await terminal.shows(/unread +2 of 2/);
  terminal.keys('a');
  await terminal.shows(/That was the last/);
  terminal.keys('q');
  await terminal.shows(
    /alpha: 1 of 1 accepted\s+beta: 0 of 1 accepted\s+gamma: 1 of 1[\s\S]*exit 0/,
  );

  const { cells } = await bench.json('summarize');
  const review = { decision: 'rejected', reason: 'a quiet library' };
  assertFields(
    cells.find(({ candidate }) => candidate === 'beta'),
    { quality: 'solved', review },
  );
  const { beta } = bench.readJson(`${OUT}/report/summary.json`).rollup.by_candidate;
  assertFields(beta, { rate: 1, clean_rate: 0, accepted_share: 0 });
});
