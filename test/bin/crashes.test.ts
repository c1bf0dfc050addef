import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { Bench, FIX, reportUsage, states } from '../rig/bench.ts';
import { BIN, bakeoff, needs, until } from '../rig/cli.ts';

/** A sleep that can be told from every other process on the machine. */
const uniqueSleep = () => `sleep ${randomInt(1e6, 1e9)}`;
const isRunning = (command) => spawnSync('pgrep', ['-fx', command]).status === 0;

for (const sandbox of ['none', 'bubblewrap']) {
  const where = `(sandbox: ${sandbox})`;

  test(
    `a grandchild that ignores SIGTERM ends at the timeout ${where}`,
    needs('bwrap'),
    async () => {
      const wait = uniqueSleep();
      const script = `trap '' TERM; setsid ${wait} & (sleep 2; ${FIX}) & wait`;
      const bench = Bench.oracleOnly({ sandbox }).agent('mine', script, { timeout: 1 });
      assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'failed' });
      assert.equal(isRunning(wait), false);
    },
  );

  test(`SIGKILL while the agent works ${where}`, needs('bwrap'), async (t) => {
    const wait = uniqueSleep();
    const script = `${FIX}; ${reportUsage({ cost_usd: 2 })}; ${wait}`;
    const bench = Bench.oracleOnly({ sandbox }).agent('mine', script);
    const { plan } = await bench.json('run');
    const { child, done } = bench.start('run', '--approve', plan.digest);
    await until(() => isRunning(wait));

    await t.test('until then, status shows the cell as running', async () => {
      assert.deepEqual(states(await bench.json('status')), { 'b1 mine': 'running' });
    });

    await t.test('the agent ends with bakeoff', async () => {
      child.kill('SIGKILL');
      await done;
      await until(() => !isRunning(wait));
    });

    await t.test('the next run finds the cell interrupted, with its cost', async () => {
      const next = await bench.json('run', '--approve', plan.digest);
      assert.deepEqual(states(next), { 'b1 mine': 'interrupted' });
      assert.deepEqual([next.code, next.cells[0].cost_usd], [3, 2]);
    });

    await t.test('the interrupted cell is not evidence of a result', async () => {
      assert.equal((await bench.cli('completion', '--require-result-evidence')).code, 1);
    });

    await t.test('--accept-interrupted scores the work that was done', async () => {
      const scored = await bench.json('score', '--accept-interrupted');
      assert.deepEqual(states(scored), { 'b1 mine': 'solved' });
    });
  });
}

// Kills bakeoff just before it would publish the named file.
const KILLER = `
  import fs from 'node:fs';
  import { syncBuiltinESMExports } from 'node:module';
  const link = fs.linkSync;
  fs.linkSync = (from, to) => {
    if (to.endsWith(process.env.KILL_AT)) process.kill(process.pid, 'SIGKILL');
    else link(from, to);
  };
  syncBuiltinESMExports();`;

function runKilledBefore(file, bench, args) {
  const killer = `data:text/javascript,${encodeURIComponent(KILLER)}`;
  const command = [process.execPath, '--import', killer, BIN];
  const env = { ...bench.variables, KILL_AT: file };
  return bakeoff(bench.folder, [...args, '--sandbox', 'none'], { command, env });
}

const CRASHES = [
  { file: 'claim.json', launches: 1, state: 'solved' },
  { file: 'prompt.md', launches: 0, state: 'interrupted' },
  { file: 'patch.diff', launches: 1, state: 'solved' },
  { file: 'attempt.json', launches: 1, state: 'solved' },
  { file: 'verdict-1.json', launches: 1, state: 'solved' },
];

test('SIGKILL loses nothing, and launches nothing twice', async (t) => {
  const bench = Bench.oracleOnly();
  for (const { file, launches, state } of CRASHES) {
    await t.test(`just before ${file} is stored`, async () => {
      const key = file.split('.')[0];
      const { plan } = await bench.agent(key).json('run', '--candidate', key);
      const args = ['run', '--candidate', key, '--approve', plan.digest];
      assert.equal((await runKilledBefore(file, bench, args)).code, null);

      assert.deepEqual(states(await bench.json(...args)), { [`b1 ${key}`]: state });
      assert.equal(bench.launchesOf(key), launches);
      const patch = bench.attempt(key, { file: 'patch.diff' });
      assert.equal(patch.includes('right + left'), launches === 1);
    });
  }
});

test('three runs at once with one approval launch each cell once', async () => {
  const bench = Bench.oracleOnly({ count: 2 }).agent('one').agent('two');
  const { plan } = await bench.json('run');
  bench.frozen = true;
  await Promise.all([1, 2, 3].map(() => bench.cli('run', '--approve', plan.digest)));
  assert.equal((await bench.json('run')).code, 0);
  assert.deepEqual(bench.launches.sort(), ['one', 'one', 'two', 'two']);
});

for (const folder of ['.artifacts/attempts', '.artifacts']) {
  test(`a full disk under ${folder} loses no attempt`, needs('bwrap'), async () => {
    const bench = Bench.oracleOnly();
    const disk = bench.path(folder);
    mkdirSync(disk, { recursive: true });
    bench.agent('mine', `${FIX}; cat /dev/zero > '${disk}/filler'; echo done`, { max_cost_usd: 1 });
    bench.save();
    const run = `node '${BIN}' run --sandbox none --yes --max-cost 1`;
    const script = `${run}; rm '${disk}/filler'; ${run}`;
    const smallDisk = ['--size', '5000000', '--tmpfs', disk];
    const command = ['bwrap', '--dev-bind', '/', '/', ...smallDisk, 'sh', '-c'];
    const { text } = await bakeoff(bench.folder, [script], { command, env: bench.variables });
    assert.match(text, /(ENOSPC|No space left)[\s\S]*✓ solved/);
    assert.deepEqual(bench.launches, ['mine']);
  });
}

/** A bench whose agent has finished, and whose bakeoff died before it had stored the patch. */
async function benchWithKeptWork(options) {
  const bench = Bench.oracleOnly(options).agent('mine', `${FIX}; ${reportUsage({ cost_usd: 2 })}`);
  const { plan } = await bench.json('run');
  await runKilledBefore('patch.diff', bench, ['run', '--approve', plan.digest]);
  const work = readdirSync(bench.path('.artifacts/running')).find((name) => !name.includes('.'));
  return { bench, work: `.artifacts/running/${work}` };
}

test('a finished drive whose patch is not stored yet', async (t) => {
  const files = { 'large/data': 'left out' };
  const { bench } = await benchWithKeptWork({ files, project: { leave_out: ['large'] } });

  await t.test('status shows its cost, and that no drive is needed', async () => {
    const [cell] = (await bench.json('status')).cells;
    assert.deepEqual([cell.state, cell.changed, cell.cost_usd], ['stale', ['attempt'], 2]);
  });

  await t.test('it outlasts the whole cache, and is scored with no approval', async () => {
    assert.equal((await bench.raw('gc', '--all')).code, 0);
    const result = await bench.json('run');
    assert.deepEqual([result.code, states(result)], [0, { 'b1 mine': 'solved' }]);
    assert.deepEqual([bench.attempt('mine').reason, bench.launches], ['exit 0', ['mine']]);
  });
});

test('a patch that cannot be stored at the next run either', async (t) => {
  const { bench, work } = await benchWithKeptWork();
  const state = bench.read(`${work}/desk.json`);
  bench.write({ [`${work}/desk.json`]: '{' });
  const result = await bench.agent('other').runAll();

  await t.test('its cell is an error, and stops no other drive', () => {
    assert.deepEqual(
      [result.code, states(result)],
      [1, { 'b1 mine': 'error', 'b1 other': 'solved' }],
    );
  });

  await t.test('status gives the cause and the remedy', async () => {
    const { detail } = (await bench.json('status')).cells[0];
    assert.match(detail, new RegExp(`JSON[^]*run again[^]*delete ${work}`));
  });

  await t.test('it is not driven again, and is scored once the cause is gone', async () => {
    bench.write({ [`${work}/desk.json`]: state });
    assert.equal(states(await bench.json('run'))['b1 mine'], 'solved');
    assert.equal(bench.launchesOf('mine'), 1);
  });
});

test('deleting kept work lets its cell be driven again', async () => {
  const { bench, work } = await benchWithKeptWork();
  const { spec } = bench.readJson(`${work}/desk.json`);
  for (const folder of [spec.folder, bench.path(work)]) rmSync(folder, { recursive: true });
  const result = await bench.json('run');
  assert.deepEqual([result.code, states(result)], [3, { 'b1 mine': 'interrupted' }]);
});
