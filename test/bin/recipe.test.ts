import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { OUT } from '../rig/bench.ts';
import { BIN, bakeoff, needs, ROOT } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

function assertSays(text, ...labels) {
  for (const label of labels) assert.ok(text.includes(label), `"${label}" is not in:\n${text}`);
}

test("the recipe's six steps work on the demo", needs('make', 'bwrap'), async () => {
  const bench = join(scratch(), "it's a bench");
  const read = (path) => readFileSync(join(bench, OUT, path), 'utf8');
  const cells = ['--project', 'demo', '--bug', 'b1,b2', '--candidate', 'live'];
  const cli = (...args) => bakeoff(bench, [args[0], ...cells, ...args.slice(1)]);
  const variables = [`HISTORY_BENCH=${bench}`, 'HISTORY_PROJECT=demo', 'HISTORY_BUGS=b1,b2', 'HISTORY_CANDIDATES=live'];
  const make = (...args) => bakeoff(ROOT, ['-s', '-o', 'setup', ...variables, ...args], { command: ['make'] });

  // 1 and 2: pick bugs, add a manifest.
  cpSync(join(ROOT, 'projects/demo'), join(bench, 'projects/demo'), { recursive: true });
  write(bench, {
    'candidates.yaml':
      'candidates: [{key: live, mount: projects/demo/rehearse, command: node "$BAKEOFF_MOUNT/agent.mjs" careful}]',
    'bin/bakeoff': `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n`,
  });
  assertSays((await make('repo-history-capsules')).stdout, '3 capsules', 'repo-history/demo/b1');

  // 3: prove the set-up without spending.
  const smoke = await make('history-smoke');
  assert.equal(smoke.code, 0, smoke.text);
  assertSays(read('readiness/demo.md'), '# demo repo-history readiness', 'Preflight: ready', 'Arming: verified');
  assertSays(
    read('readiness/demo.md'),
    'Selected cells: 2',
    'Scored cells: 0',
    'Missing cells: 2',
    'Stale result cells: 0',
  );
  assertSays(read('readiness/demo.md'), 'Prepared cells: 1', 'Stale prepared cells: 0', 'Unprepared cells: 1');
  assertSays(read('readiness/demo-completion.md'), 'No-cost ready: yes', 'Ready to drive live: no');
  assertSays(read('readiness/demo-handoffs.md'), '# demo prepared handoff audit', 'Status: ready');

  rmSync(JSON.parse(read('prepared/demo-b1-live.json')).prompt);
  const readiness = JSON.parse((await cli('readiness', '--json')).stdout);
  assert.deepEqual([readiness.results.stale_prepared_cells, readiness.results.unprepared_cells], [1, 2]);
  const env = { PATH: `${bench}/bin:${process.env.PATH}` };
  assert.equal((await bakeoff('/', ['-c', readiness.prepared.stale[0].command], { command: ['sh'], env })).code, 0);
  assertSays((await cli('readiness')).stdout, 'Prepared cells: 1', 'Stale prepared cells: 0');

  assert.equal((await make('history-smoke', 'HISTORY_PREPARE_ALL_CELLS=1', 'HISTORY_PREPARE_FIRST_CELL=0')).code, 0);
  assertSays(read('readiness/demo-completion.md'), 'Ready to drive live: yes', 'Status: ready-to-drive');
  assert.equal(JSON.parse(read('readiness/demo-handoffs.json')).audits.length, 2);

  // 4: rehearse a blocked provider.
  const rehearsal = await make('history-pending-smoke', 'HISTORY_PENDING_REASON=it\'s "down" $(shell false) `false`');
  assert.equal(rehearsal.code, 0, rehearsal.text);
  assertSays(rehearsal.stdout, 'Result evidence complete: yes', 'Live scored capability result: no');
  assert.ok(!existsSync(join(bench, '.artifacts/attempts')) && !existsSync(join(bench, OUT, 'results')));

  // 5: drive on approval.
  assert.equal((await cli('pending', '--reason', 'no login')).code, 0);
  assertSays((await cli('completion')).stdout, 'Status: complete-with-pending', '- Pending cells: 2');
  assert.equal((await cli('completion', '--armed', '--require-result-evidence')).code, 0);
  assert.equal((await cli('completion', '--armed', '--require-live-scored')).code, 1);
  const { plan } = JSON.parse((await cli('drive', '--score', '--json')).stdout);
  assert.equal((await cli('drive', '--score', '--approve', plan.digest)).code, 0);
  assert.equal(JSON.parse(read('results/cells/demo-b1-live-single.json')).outcome.quality, 'solved');
  const live = await cli('completion', '--require-live-scored', '--markdown', 'verdict.md');
  assert.equal(live.code, 0);
  assertSays(readFileSync(join(bench, 'verdict.md'), 'utf8'), 'Status: complete', 'Live scored capability result: yes');

  // 6: report.
  assert.equal(
    (await cli('summarize', '--results', `${OUT}/results`, '--markdown', 'r.md', '--deck', 'd.json')).code,
    0,
  );
  assertSays(readFileSync(join(bench, 'r.md'), 'utf8'), 'demo bake-off: 2/2 attempted solved');
  assert.equal(JSON.parse(readFileSync(join(bench, 'd.json'), 'utf8')).scenes[0].type, 'title');
});
