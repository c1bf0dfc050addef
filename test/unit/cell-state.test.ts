import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { openEntry, withCellLock } from '../../domain/attempt/record.ts';
import { abandonedEntry } from '../../domain/attempt/recover.ts';
import { readCellState } from '../../domain/evidence/cell-state.ts';
import { FILES } from '../../domain/evidence/documents.ts';
import { assertFields } from '../rig/fields.ts';
import { agentClaim, loadCells, storeAttempt, storeScored, storeVerdict } from '../rig/ledger.ts';

const OTHER_ORACLE = { bug: { oracle_from_fix: ['other.test.js'] } };
const OTHER_MODEL = { candidate: { model: 'other' } };

async function newCell() {
  const [cell] = await loadCells();
  return cell;
}

/** The same cell as the next command would load it, after these edits to the usual settings. */
async function reload(cell, edits = {}) {
  const [reloaded] = await loadCells({ root: cell.bench.root, ...edits });
  return reloaded;
}

async function stateOf(cell, edits = {}) {
  return readCellState(await reload(cell, edits));
}

function editFile(entry, name, from, to) {
  const path = entry.pathOf(name);
  writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
}

const HISTORIES = {
  'no attempt': () => {},
  'a claim alone': (cell) => openEntry(cell, agentClaim(cell)),
  'an interrupted attempt': (cell) => storeAttempt(cell, { ended: 'interrupted' }),
  'a pending note': (cell) => storeAttempt(cell, { ended: 'pending' }),
  'an unscored attempt': (cell) => storeAttempt(cell),
  'a solved attempt': (cell) => storeScored(cell, 'solved'),
  'a failed attempt': (cell) => storeScored(cell, 'failed'),
  'a verdict of no quality': (cell) => storeScored(cell, null),
  'an edited attempt': (cell) => editFile(storeAttempt(cell), FILES.attempt, 'exit 0', 'exit 1'),
  'an edited patch': (cell) => editFile(storeScored(cell, 'solved'), FILES.patch, 'a ', 'no '),
  'an edited verdict': (cell) =>
    editFile(storeScored(cell, 'failed'), 'verdict-1.json', 'failed', 'solved'),
};

async function cellWith(...histories) {
  const cell = await newCell();
  for (const history of histories) HISTORIES[history](cell);
  return reload(cell);
}

for (const [history, state, quality, needsDrive] of [
  ['no attempt', 'unprepared', null, true],
  ['a claim alone', 'interrupted', null, true],
  ['an interrupted attempt', 'interrupted', null, true],
  ['a pending note', 'pending', 'pending', true],
  ['an unscored attempt', 'stale', null, false],
  ['a solved attempt', 'scored', 'solved', false],
  ['a failed attempt', 'scored', 'failed', false],
  ['a verdict of no quality', 'error', null, false],
  ['an edited attempt', 'error', null, false],
  ['an edited patch', 'error', null, false],
  ['an edited verdict', 'stale', null, false],
]) {
  test(`a cell with ${history} is ${state}, and needs ${needsDrive ? 'a' : 'no'} drive`, async () => {
    assertFields(readCellState(await cellWith(history)), { state, quality, needsDrive });
  });
}

test('a claimed cell is running while it is locked, whatever the graph found', async () => {
  const cell = await cellWith('a solved attempt', 'a claim alone');
  const found = await withCellLock(cell, async () => readCellState(cell, { bugProblem: 'flaky' }));
  assertFields(found, { state: 'running', needsDrive: false });
});

test('an interrupted attempt counts once it is accepted', async () => {
  const cell = await newCell();
  storeScored(cell, 'partial', { ended: 'interrupted' }).addDocument(FILES.accepted, {});
  assertFields(await stateOf(cell), { state: 'scored', quality: 'partial' });
});

for (const [what, edits, changed, needsDrive] of [
  ['model', OTHER_MODEL, ['model'], true],
  ['command', { candidate: { command: 'false' } }, ['command'], true],
  ['ticket', { bug: { ticket: 'Sums are too large.' } }, ['prompt'], true],
  ['baseline', { bug: { baseline_sha: 'c'.repeat(40) } }, ['baseline'], true],
  ['oracle', OTHER_ORACLE, ['oracle'], false],
]) {
  test(`another ${what} makes a scored cell need a new ${needsDrive ? 'drive' : 'score'}`, async () => {
    const found = await stateOf(await cellWith('a solved attempt'), edits);
    assertFields(found, { state: 'stale', quality: null, changed, needsDrive });
  });
}

for (const [ended, cap, value, state, changed] of [
  ['timeout', 'timeout', '120s', 'stale', ['timeout']],
  ['timeout', 'timeout', '60s', 'scored', []],
  ['timeout', 'timeout', '30s', 'scored', []],
  ['timeout', 'max_cost_usd', 2, 'scored', []],
  ['budget', 'max_cost_usd', 2, 'stale', ['max_cost_usd']],
  ['budget', 'max_cost_usd', undefined, 'stale', ['max_cost_usd']],
  ['budget', 'max_cost_usd', 1, 'scored', []],
  ['budget', 'timeout', '120s', 'scored', []],
  ['finished', 'max_cost_usd', 2, 'scored', []],
]) {
  test(`an attempt that ended as "${ended}" under 60s and $1 is ${state} with ${cap} ${value ?? 'unset'}`, async () => {
    const cell = await newCell();
    storeScored(cell, 'failed', { ended });
    assertFields(await stateOf(cell, { candidate: { [cap]: value } }), { state, changed });
  });
}

for (const [older, newer, number] of [
  ['a solved attempt', 'a failed attempt', 2],
  ['a solved attempt', 'an interrupted attempt', 1],
  ['a solved attempt', 'a pending note', 1],
  ['a solved attempt', 'an edited attempt', 2],
  ['an interrupted attempt', 'a pending note', 1],
]) {
  test(`of ${older} and then ${newer}, the ${number === 1 ? 'older' : 'newer'} counts`, async () => {
    assert.equal(readCellState(await cellWith(older, newer)).entry.number, number);
  });
}

test('an older attempt counts again when its model is chosen again', async () => {
  const cell = await cellWith('a solved attempt');
  storeScored(await reload(cell, OTHER_MODEL), 'failed');
  assertFields(await stateOf(cell), { state: 'scored', quality: 'solved' });
});

test('a pending note for another model is ignored', async () => {
  const found = await stateOf(await cellWith('a pending note'), OTHER_MODEL);
  assertFields(found, { state: 'unprepared', entry: undefined });
});

test('the newest verdict counts', async () => {
  const cell = await newCell();
  storeVerdict(cell, storeScored(cell, 'failed'), 'solved');
  assert.equal((await stateOf(cell)).quality, 'solved');
});

test('an older verdict counts again when its oracle is chosen again', async () => {
  const cell = await newCell();
  storeVerdict(await reload(cell, OTHER_ORACLE), storeScored(cell, 'failed'), 'solved');
  assert.equal((await stateOf(cell)).quality, 'failed');
});

for (const [history, finding, state, storedState] of [
  ['no attempt', 'bugProblem', 'blocked', undefined],
  ['no attempt', 'driveObstacle', 'blocked', undefined],
  ['no attempt', 'driveError', 'error', undefined],
  ['a pending note', 'driveError', 'error', 'pending'],
  ['an unscored attempt', 'bugProblem', 'blocked', 'stale'],
  ['an unscored attempt', 'scoreError', 'error', 'stale'],
]) {
  test(`${finding} puts a cell with ${history} in the state ${state}`, async () => {
    const found = readCellState(await cellWith(history), { isPrepared: true, [finding]: 'why' });
    assertFields(found, { state, storedState, quality: null });
    assert.equal(found.detail.split('\n')[0], 'why');
  });
}

for (const [history, finding, state] of [
  ['an interrupted attempt', 'driveError', 'interrupted'],
  ['a pending note', 'bugProblem', 'pending'],
  ['an unscored attempt', 'driveObstacle', 'stale'],
  ['an edited attempt', 'bugProblem', 'error'],
]) {
  test(`a cell with ${history} stays ${state} in spite of ${finding}`, async () => {
    assert.equal(readCellState(await cellWith(history), { [finding]: 'why' }).state, state);
  });
}

for (const fault of ['bugProblem', 'driveObstacle', 'driveError', 'scoreError']) {
  test(`a cell with a current verdict stays scored in spite of ${fault}`, async () => {
    const found = readCellState(await cellWith('a solved attempt'), { [fault]: 'why' });
    assertFields(found, { state: 'scored', quality: 'solved', detail: 'judged' });
  });
}

test('a prepared cell is ready', async () => {
  assertFields(readCellState(await newCell(), { isPrepared: true }), {
    state: 'ready',
    needsDrive: true,
  });
});

test('a cell is stale when an input changed since it was prepared', async () => {
  const found = readCellState(await newCell(), { changedSincePrepared: ['prompt'] });
  assertFields(found, { state: 'stale', changed: ['prompt'], needsDrive: true });
});

test('a cell needs only a new score when an input changed since it was scored', async () => {
  const found = readCellState(await cellWith('a solved attempt'), {
    changedSinceScored: ['install'],
  });
  assertFields(found, {
    state: 'stale',
    storedState: 'scored',
    changed: ['install'],
    needsDrive: false,
  });
});

async function cellInGit() {
  const cell = await newCell();
  mkdirSync(`${cell.bench.root}/.git`);
  return cell;
}

test('in git, an attempt replaces one that it was made in view of', async () => {
  const cell = await cellInGit();
  for (const quality of ['solved', 'failed']) storeScored(cell, quality);
  assertFields(await stateOf(cell), { quality: 'failed' });
});

test('an unfinished drive is recovered only by the clone that began it', async () => {
  const cell = await cellInGit();
  const { number } = openEntry(cell, agentClaim(cell));
  assert.equal(abandonedEntry(await reload(cell)).number, number);
  rmSync(cell.bench.ledger.runningFolder, { recursive: true });
  assert.equal(abandonedEntry(await reload(cell)), undefined);
});

test("a verdict that a merge left beside another's patch does not count", async () => {
  const [ours, theirs] = [await newCell(), await newCell()];
  const verdict = storeScored(theirs, 'solved', { patch: '+theirs\n' }).bytes('verdict-1.json');
  storeAttempt(ours).add('verdict-1.json', verdict);
  assertFields(await stateOf(ours), { state: 'stale', quality: null });
});
