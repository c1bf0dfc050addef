import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { Bench, FIX, OUT, reportUsage } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { assertFields } from '../rig/fields.ts';

const FILES = { 'AGENTS.md': 'Fix lib.js.', '.rules/style.md': 'Be brief.' };
const IF_TOLD = `git status --short; git checkout -q .; if [ -e AGENTS.md ] || [ -e .rules/style.md ]; then ${FIX}; fi`;

function withAndWithout(sandbox) {
  const costing = (usd) => `${IF_TOLD}; ${reportUsage({ cost_usd: usd })}`;
  return Bench.oracleOnly({ count: 2, files: FILES, sandbox })
    .agent('with', costing(2))
    .agent('without', costing(0.5), { files: { 'AGENTS.md': null, '.rules': null } });
}

for (const sandbox of ['none', 'bubblewrap']) {
  test(`does AGENTS.md help? (sandbox: ${sandbox})`, needs('bwrap'), async (t) => {
    const bench = withAndWithout(sandbox);
    const compare = (...flags) => bench.json('compare', 'with', 'without', ...flags);
    const asked = await compare();

    await t.test('it asks before it drives', () => {
      assert.deepEqual([asked.code, asked.plan.cells.length, asked.bugs], [3, 4, 0]);
    });

    const result = await compare('--approve', asked.plan.digest);

    await t.test('it gives the difference, and the bugs that only one solved', () => {
      assertFields(result, { code: 0, wins: 2, losses: 0, p: 0.5, only_a: ['calc/b1', 'calc/b2'] });
      assert.deepEqual([result.rate.difference, result.cost_usd.interval], [1, [1.5, 1.5]]);
    });

    await t.test('it says what differs between the two', async () => {
      const { stdout } = await bench.cli('compare', 'with', 'without', '--stored');
      assert.match(stdout, /files +the repository's own +removes \.rules, removes AGENTS\.md/);
    });

    await t.test('a removed file is not in "git status" or in the patch', () => {
      assert.equal(bench.attempt('without', { file: 'patch.diff' }), '');
      assert.doesNotMatch(bench.attempt('without', { file: 'stream.log' }), /AGENTS/);
    });

    await t.test('it writes no report', () => assert.ok(!existsSync(bench.path(`${OUT}/report`))));

    await t.test('giving the file back makes the attempts stale', async () => {
      bench.candidates[1].files = { '.rules': null };
      const { cells } = await bench.json('status', '--candidate', 'without');
      assertFields(cells[0], { state: 'stale', changed: ['files'] });
    });
  });
}

test('a workspace that is driven by hand lacks the file too', async () => {
  const bench = withAndWithout('none');
  const cell = ['--bug', 'b1', '--candidate', 'without'];
  await bench.cli('prepare', ...cell, '--to', 'work');
  assert.deepEqual(
    ['work/AGENTS.md', 'work/lib.js'].map((path) => existsSync(bench.path(path))),
    [false, true],
  );
  await bench.cli('score', ...cell, '--tree', 'work');
  assert.equal(bench.attempt('without', { file: 'patch.diff' }), '');
});
