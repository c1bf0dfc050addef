import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { Bench, FIX, states } from '../rig/bench.ts';
import { BIN, bakeoff, needs, until } from '../rig/cli.ts';

const ENTRY = '.artifacts/attempts/calc/b1/mine/t1/1';

/** A sleep that can be told from every other process on the machine. */
const uniqueSleep = () => `sleep ${randomInt(1e6, 1e9)}`;
const isRunning = (command) => spawnSync('pgrep', ['-fx', command]).status === 0;

for (const sandbox of ['none', 'bubblewrap']) {
  test(`a grandchild that ignores SIGTERM is ended at the timeout (sandbox: ${sandbox})`, needs('bwrap'), async () => {
    const wait = uniqueSleep();
    const script = `trap '' TERM; setsid ${wait} & (sleep 2; ${FIX}) & wait`;
    const bench = Bench.calc({ sandbox }).agent('mine', script, { timeout: 1 });
    assert.deepEqual([states(await bench.approve()), isRunning(wait)], [{ 'b1 mine': 'failed' }, false]);
  });

  test(`SIGKILL while the agent works keeps its work and cost (sandbox: ${sandbox})`, needs('bwrap'), async () => {
    const wait = uniqueSleep();
    const bench = Bench.calc({ sandbox }).agent(
      'mine',
      `${FIX}; echo '{"cost_usd": 2}' > "$BAKEOFF_USAGE_FILE"; ${wait}`,
    );
    const { plan } = await bench.json('run');
    const { child, done } = bench.start('run', '--approve', plan.digest);
    await until(() => isRunning(wait));
    assert.deepEqual(states(await bench.json('status')), { 'b1 mine': 'running' });
    child.kill('SIGKILL');
    await done;
    await until(() => !isRunning(wait));

    const after = await bench.json('run', '--approve', plan.digest);
    assert.deepEqual([after.code, states(after), after.cells[0].cost_usd], [3, { 'b1 mine': 'interrupted' }, 2]);
    assert.equal((await bench.cli('completion', '--require-result-evidence')).code, 1);
    assert.deepEqual(states(await bench.json('score', '--accept-interrupted')), { 'b1 mine': 'solved' });
  });
}

// Kills bakeoff just before it would publish the named file.
const KILLER = `import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module';
const link = fs.linkSync;
fs.linkSync = (from, to) => (to.endsWith(process.env.KILL_AT) ? process.kill(process.pid, 'SIGKILL') : link(from, to));
syncBuiltinESMExports();`;

for (const [file, launches, state] of [
  ['claim.json', 1, 'solved'],
  ['prompt.md', 0, 'interrupted'],
  ['patch.diff', 1, 'interrupted'],
  ['attempt.json', 1, 'interrupted'],
  ['verdict-1.json', 1, 'solved'],
]) {
  test(`SIGKILL before ${file} is stored loses nothing, and launches nothing twice`, async () => {
    const bench = Bench.calc().agent('mine');
    const { plan } = await bench.json('run');
    const command = [process.execPath, '--import', `data:text/javascript,${encodeURIComponent(KILLER)}`, BIN];
    const args = ['run', '--sandbox', 'none', '--approve', plan.digest];
    assert.equal((await bakeoff(bench.folder, args, { command, env: { KILL_AT: file } })).code, null);
    const again = await bench.json('run', '--approve', plan.digest);
    assert.deepEqual([states(again), bench.launches.length], [{ 'b1 mine': state }, launches]);
    assert.equal(bench.read(`${ENTRY}/patch.diff`).includes('right + left'), launches === 1);
  });
}

test('three runs racing on one approval launch each cell once', async () => {
  const bench = Bench.calc({ count: 2 }).agent('one').agent('two');
  const { plan } = await bench.json('run');
  bench.frozen = true;
  await Promise.all([1, 2, 3].map(() => bench.cli('run', '--approve', plan.digest)));
  const after = await bench.json('run');
  assert.deepEqual([after.code, bench.launches.sort()], [0, ['one', 'one', 'two', 'two']]);
});

test('a full disk loses no attempt', needs('bwrap'), async () => {
  const bench = Bench.calc();
  const disk = bench.path('.artifacts/attempts');
  bench.agent('mine', `${FIX}; cat /dev/zero > '${disk}/filler'; echo done`);
  const { plan } = await bench.json('run');
  const run = `node '${BIN}' run --sandbox none --approve ${plan.digest}`;
  const script = `${run}; rm '${disk}/filler'; node '${BIN}' score --sandbox none --accept-interrupted`;
  const command = ['bwrap', '--dev-bind', '/', '/', '--size', '1000000', '--tmpfs', disk, 'sh', '-c'];
  const { text } = await bakeoff(bench.folder, [script], { command });
  assert.match(text, /ENOSPC[\s\S]*✓ solved/);
  assert.deepEqual([bench.launches, existsSync(`${disk}/filler`)], [['mine'], false]);
});
