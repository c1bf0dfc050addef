import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { OUT } from '../rig/bench.ts';
import { BIN, bakeoff, NODE_ONLY_PATH, needs, ROOT } from '../rig/cli.ts';
import { addDemoProject } from '../rig/demo.ts';
import { scratch, write } from '../rig/repo.ts';

function assertSays(text, ...labels) {
  for (const label of labels) assert.ok(text.includes(label), `"${label}" is not in:\n${text}`);
}

const bench = join(scratch(), "it's a bench");
const env = { PATH: NODE_ONLY_PATH };
const readFromBench = (path) => readFileSync(join(bench, path), 'utf8');
const read = (path) => readFromBench(join(OUT, path));

function cli(command, ...args) {
  const cells = ['--project', 'demo', '--bug', 'b1,b2', '--candidate', 'live'];
  return bakeoff(bench, [command, ...cells, ...args], { env });
}

function make(...args) {
  const variables = [
    `HISTORY_BENCH=${bench}`,
    'HISTORY_PROJECT=demo',
    'HISTORY_BUGS=b1,b2',
    'HISTORY_CANDIDATES=live',
  ];
  return bakeoff(ROOT, ['-s', '-o', 'setup', ...variables, ...args], { command: ['make'], env });
}

/** Runs a command that bakeoff printed, from another folder. */
function runPrinted(command) {
  const PATH = `${bench}/bin:${NODE_ONLY_PATH}`;
  return bakeoff('/', ['-c', command], { command: ['sh'], env: { PATH } });
}

async function addManifest() {
  addDemoProject(bench);
  write(bench, {
    'candidates.yaml':
      'candidates: [{key: live, mount: projects/demo/rehearse, command: node "$BAKEOFF_MOUNT/agent.mjs" careful}]',
    'bin/bakeoff': `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n`,
  });
  assertSays((await make('repo-history-capsules')).stdout, '5 capsules', 'repo-history/demo/b1');
}

async function proveSetUp(t) {
  const smoke = await make('history-smoke');
  await t.test('the smoke passes', () => assert.equal(smoke.code, 0, smoke.text));

  await t.test('the readiness page says that preflight and arming passed', () => {
    const page = read('readiness/demo.md');
    assertSays(page, '# demo repo-history readiness', 'Preflight: ready', 'Arming: verified');
  });

  await t.test('the readiness page counts the missing results', () => {
    const page = read('readiness/demo.md');
    assertSays(page, 'Selected cells: 2', 'Scored cells: 0');
    assertSays(page, 'Missing cells: 2', 'Stale result cells: 0');
  });

  await t.test('only the first cell is prepared', () => {
    const page = read('readiness/demo.md');
    assertSays(page, 'Prepared cells: 1', 'Stale prepared cells: 0', 'Unprepared cells: 1');
  });

  await t.test('the completion page is not yet ready for a live drive', () => {
    const page = read('readiness/demo-completion.md');
    assertSays(page, 'No-cost ready: yes', 'Ready to drive live: no');
  });

  await t.test('the handoff audit is ready', () => {
    const page = read('readiness/demo-handoffs.md');
    assertSays(page, '# demo prepared handoff audit', 'Status: ready');
  });
}

async function prepareTheRest(t) {
  rmSync(JSON.parse(read('prepared/demo-b1-live.json')).prompt);
  const { results, prepared } = JSON.parse((await cli('readiness', '--json')).stdout);

  await t.test('a deleted prompt makes its prepared cell stale', () => {
    assert.deepEqual([results.stale_prepared_cells, results.unprepared_cells], [1, 2]);
  });

  await t.test('the command that readiness gives prepares it again', async () => {
    assert.equal((await runPrinted(prepared.stale[0].command)).code, 0);
    assertSays((await cli('readiness')).stdout, 'Prepared cells: 1', 'Stale prepared cells: 0');
  });

  await t.test('with every cell prepared, the bench is ready to drive', async () => {
    const everyCell = ['HISTORY_PREPARE_ALL_CELLS=1', 'HISTORY_PREPARE_FIRST_CELL=0'];
    assert.equal((await make('history-smoke', ...everyCell)).code, 0);
    const page = read('readiness/demo-completion.md');
    assertSays(page, 'Ready to drive live: yes', 'Status: ready-to-drive');
    assert.equal(JSON.parse(read('readiness/demo-handoffs.json')).audits.length, 2);
  });
}

async function rehearseBlockedProvider(t) {
  const reason = 'HISTORY_PENDING_REASON=it\'s "down" $(shell false) `false`';
  const { code, text, stdout } = await make('history-pending-smoke', reason);

  await t.test('it passes with quotes and shell syntax in the reason', () => {
    assert.equal(code, 0, text);
  });

  await t.test('its evidence is complete, but not live', () => {
    assertSays(stdout, 'Result evidence complete: yes', 'Live scored capability result: no');
  });

  await t.test('it stores no attempt and no result', () => {
    assert.ok(!existsSync(join(bench, '.artifacts/attempts')));
    assert.ok(!existsSync(join(bench, OUT, 'results')));
  });
}

async function driveOnApproval(t) {
  await t.test('cells can be marked as pending', async () => {
    assert.equal((await cli('pending', '--reason', 'no login')).code, 0);
    const { stdout } = await cli('completion');
    assertSays(stdout, 'Status: complete-with-pending', '- Pending cells: 2');
  });

  await t.test('pending cells are evidence, but no live result', async () => {
    assert.equal((await cli('completion', '--armed', '--require-result-evidence')).code, 0);
    assert.equal((await cli('completion', '--armed', '--require-live-scored')).code, 1);
  });

  await t.test('an approved drive is scored', async () => {
    const { plan } = JSON.parse((await cli('drive', '--score', '--json')).stdout);
    assert.equal((await cli('drive', '--score', '--approve', plan.digest)).code, 0);
    const result = JSON.parse(read('results/cells/demo-b1-live-single.json'));
    assert.equal(result.outcome.quality, 'solved');
  });

  await t.test('scored cells are a live result', async () => {
    const live = await cli('completion', '--require-live-scored', '--markdown', 'verdict.md');
    assert.equal(live.code, 0);
    const page = readFromBench('verdict.md');
    assertSays(page, 'Status: complete', 'Live scored capability result: yes');
  });
}

async function report() {
  const outputs = ['--markdown', 'r.md', '--deck', 'd.json'];
  assert.equal((await cli('summarize', '--results', `${OUT}/results`, ...outputs)).code, 0);
  assertSays(readFromBench('r.md'), 'demo bake-off: 2/2 attempted solved');
  assert.equal(JSON.parse(readFromBench('d.json')).scenes[0].type, 'title');
}

test("the recipe's six steps, on the demo", needs('make', 'bwrap'), async (t) => {
  await t.test("1 and 2: a new manifest's bugs are listed", addManifest);
  await t.test('3: proving the set-up without spending', proveSetUp);
  await t.test('3: preparing the other cells', prepareTheRest);
  await t.test('4: rehearsing a blocked provider', rehearseBlockedProvider);
  await t.test('5: driving on approval', driveOnApproval);
  await t.test('6: summarize writes the report and the deck', report);
});
