import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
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
  { file: 'patch.diff', launches: 1, state: 'interrupted' },
  { file: 'attempt.json', launches: 1, state: 'interrupted' },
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

test('a full disk loses no attempt', needs('bwrap'), async () => {
  const bench = Bench.oracleOnly();
  const disk = bench.path('.artifacts/attempts');
  bench.agent('mine', `${FIX}; cat /dev/zero > '${disk}/filler'; echo done`);
  const { plan } = await bench.json('run');
  const run = `node '${BIN}' run --sandbox none --approve ${plan.digest}`;
  const score = `node '${BIN}' score --sandbox none --accept-interrupted`;
  const script = `${run}; rm '${disk}/filler'; ${score}`;
  const command = [
    'bwrap',
    '--dev-bind',
    '/',
    '/',
    '--size',
    '1000000',
    '--tmpfs',
    disk,
    'sh',
    '-c',
  ];
  const { text } = await bakeoff(bench.folder, [script], { command, env: bench.variables });
  assert.match(text, /ENOSPC[\s\S]*✓ solved/);
  assert.deepEqual([bench.launches, existsSync(`${disk}/filler`)], [['mine'], false]);
});

test('a crashed drive that cannot be recovered', async (t) => {
  const bench = Bench.oracleOnly().agent('crashed');
  const { plan } = await bench.json('run');
  await runKilledBefore('patch.diff', bench, ['run', '--approve', plan.digest]);
  const [work] = readdirSync(bench.path('.artifacts/running')).filter(
    (name) => !name.includes('.'),
  );
  bench.write({ [`.artifacts/running/${work}/desk.json`]: '{' });
  const result = await bench.agent('other').runAll();

  await t.test('it is named, and stops no drive', () => {
    assert.match(result.errors[0], /^b1 × crashed: /);
    assert.deepEqual(states(result), { 'b1 crashed': 'solved', 'b1 other': 'solved' });
  });

  await t.test('the next drive sets its work aside', () => {
    assert.equal(bench.read(`.artifacts/set-aside/1-${work}/desk.json`), '{');
  });
});
