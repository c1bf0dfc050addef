import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { listFiles } from '../../adapters/system/folders.ts';
import { Bench, calcRepo, FIX, ran, states } from '../rig/bench.ts';
import { needs, ROOT, start, until } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';
import { cacheServer, freePort, redis } from '../rig/servers.ts';

async function cluster(t, bench) {
  const [{ env }, port] = [await cacheServer(t), await freePort()];
  const queue = ['--queue', `redis://127.0.0.1:${port}`];
  const server = await redis(t, port);
  bench.env = env;
  const worker = (folder = scratch()) => {
    const { child } = start(
      folder,
      ['worker', ...queue, '--sandbox', bench.sandbox, '--jobs', '1'],
      {
        env: { ...bench.variables, WORKER_KEY: 'on the worker' },
      },
    );
    t.after(() => child.kill('SIGKILL'));
    return { child, folder };
  };
  return { queue, port, server, worker };
}

/** Starts a drive that waits, with the fix made, until it is let go. */
async function midDrive(t) {
  const gate = scratch();
  const bench = Bench.calc().agent(
    'mine',
    `${FIX}; touch '${gate}/began'; until test -e '${gate}/go'; do sleep 0.1; done`,
  );
  const servers = await cluster(t, bench);
  const first = servers.worker();
  const { plan } = await bench.json('run', ...servers.queue);
  const run = bench.start('run', ...servers.queue, '--approve', plan.digest, '--json');
  await until(() => readdirSync(gate).length > 0);
  return { ...servers, bench, first, run, letGo: () => write(gate, { go: '' }) };
}

describe('with a real cache server and Redis', {
  ...needs('redis-server', 'bwrap'),
  concurrency: 3,
  timeout: 240_000,
}, () => {
  test('benches that share a cache', async (t) => {
    const { env, folder } = await cacheServer(t);
    const { repo, bugs } = calcRepo();
    const armNewBench = (variables) => {
      const bench = new Bench({ repo, bugs, project: { install: 'ln -s /bin/sh link' } });
      bench.env = { ...env, ...variables };
      return bench.json('arm');
    };
    const first = await armNewBench();
    const assertWorkedAlone = (result) => {
      assert.deepEqual(ran(result), ran(first));
      assert.equal(result.stderr.match(/shared cache/g).length, 1);
    };

    await t.test('a second bench installs and tests nothing', async () => {
      const second = await armNewBench();
      assert.deepEqual([ran(second), second.bugs], [{ clone: 1 }, first.bugs]);
    });

    await t.test('edited entries are not used, with one warning', async () => {
      for (const file of listFiles(folder)) appendFileSync(join(folder, file), ' ');
      assertWorkedAlone(await armNewBench());
    });

    await t.test('a server that does not answer gives one warning', async () => {
      assertWorkedAlone(await armNewBench({ TURBO_API: `http://127.0.0.1:${await freePort()}` }));
    });
  });

  test('a worker starts an MCP server whose script only the coordinator has', async (t) => {
    const bench = Bench.oracleOnly({ sandbox: 'bubblewrap' });
    const rigFile = (name) => readFileSync(join(ROOT, 'test/rig', name), 'utf8');
    bench.write({ 'agent.mjs': rigFile('acp-agent.mjs'), 'server.mjs': rigFile('mcp-server.mjs') });
    const server = { command: 'node', args: ['server.mjs'], env: { WORD: `\${WORKER_KEY}` } };
    bench.candidates.push({
      key: 'mine',
      agent: 'acp',
      command: 'exec node "$BAKEOFF_MOUNT" true',
      mount: 'agent.mjs',
      mcp: { words: server },
    });
    const { queue, worker } = await cluster(t, bench);
    bench.env.BAKEOFF_PROBE = '1';
    worker();
    const result = await bench.approve(...queue);
    assert.deepEqual(states(result), { 'b1 mine': 'failed' }, bench.attempt('mine').reason);
    assert.deepEqual(bench.attempt('mine').given.servers, ['words']);
  });

  test('a worker drives a cell again in a new round', async (t) => {
    const bench = Bench.oracleOnly({ sandbox: 'bubblewrap' }).agent('mine');
    const { queue, worker } = await cluster(t, bench);
    worker();
    await bench.runAll(...queue);
    const { cells } = await bench.runAll(...queue, '--round', 'feb');
    assert.deepEqual([cells[0].round, cells[0].quality], ['feb', 'solved']);
  });

  test('two workers', async (t) => {
    const bench = Bench.calc({ count: 2, sandbox: 'bubblewrap' });
    bench.write({ 'tools/fix-bugs': `#!/bin/sh\n${FIX}` });
    bench.agent('good', 'test -n "$WORKER_KEY" && fix-bugs', {
      mount: ['tools'],
      env: ['WORKER_KEY'],
    });
    bench.agent('bad', 'true');
    const { queue, worker } = await cluster(t, bench);
    const folders = [worker().folder, worker().folder];
    const result = await bench.approve(...queue, '--drive-jobs', '2');

    await t.test('they drive and score with a key that only they have', () => {
      assert.deepEqual(states(result), {
        'b1 good': 'solved',
        'b1 bad': 'failed',
        'b2 good': 'solved',
        'b2 bad': 'failed',
      });
    });

    await t.test('they delete their orders once the attempts are stored', async () => {
      const hasOrders = (folder) => listFiles(folder).some((path) => path.includes('orders/'));
      await until(() => !folders.some(hasOrders));
    });

    await t.test('a local run gives the same verdicts', async () => {
      bench.env = { WORKER_KEY: 'here' };
      const local = await bench.approve('--trial', '2');
      assert.deepEqual(Object.values(states(local)), Object.values(states(result)));
    });
  });

  test("a killed worker's interrupted work arrives when the worker comes back", async (t) => {
    const { bench, queue, first, worker, run } = await midDrive(t);
    worker();
    first.child.kill('SIGKILL');
    assert.deepEqual(states(JSON.parse((await run.done).stdout)), { 'b1 mine': 'interrupted' });
    worker(first.folder);
    await until(async () => (await bench.json('run', ...queue)).plan.cells[0].attempt === 3);
    assert.deepEqual(
      [states(await bench.json('score', '--accept-interrupted')), bench.launches],
      [{ 'b1 mine': 'solved' }, ['mine']],
    );
  });

  test('a restarted coordinator collects what finished meanwhile', async (t) => {
    const { bench, queue, run, letGo } = await midDrive(t);
    run.child.kill('SIGKILL');
    await run.done;
    letGo();
    const alone = await bench.json('run');
    assert.deepEqual([alone.code, states(alone)], [1, { 'b1 mine': 'error' }]);
    assert.match(alone.cells[0].detail, /Run with --queue to collect it/);
    assert.deepEqual(
      [states(await bench.json('run', ...queue)), bench.launches],
      [{ 'b1 mine': 'solved' }, ['mine']],
    );
  });

  test('a worker that cannot store a patch says so, and delivers it once it can', async (t) => {
    const { bench, queue, first, run, letGo } = await midDrive(t);
    const secrets = listFiles(first.folder).find((path) => path.endsWith('secrets.json.gz'));
    const content = readFileSync(join(first.folder, secrets));
    write(first.folder, { [secrets]: 'damaged' });
    letGo();
    const failed = JSON.parse((await run.done).stdout);
    assert.deepEqual(states(failed), { 'b1 mine': 'error' });
    assert.match(failed.errors[0], /A worker keeps the agent's work.*incorrect header/);

    write(first.folder, { [secrets]: content });
    await until(async () => states(await bench.json('run', ...queue))['b1 mine'] === 'solved');
    assert.deepEqual(bench.launches, ['mine']);
  });

  test('a Redis that is killed and comes back empty loses no drive', async (t) => {
    const { bench, server, port, run, letGo } = await midDrive(t);
    server.kill('SIGKILL');
    await sleep(500);
    letGo();
    await sleep(1000);
    await redis(t, port);
    assert.deepEqual(
      [states(JSON.parse((await run.done).stdout)), bench.launches],
      [{ 'b1 mine': 'solved' }, ['mine']],
    );
  });
});
