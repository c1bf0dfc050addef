import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { FIX, ran, states } from '../rig/bench.ts';
import { needs, until } from '../rig/cli.ts';
import { scratch } from '../rig/repo.ts';
import { freePort } from '../rig/servers.ts';
import { assertArms, benchWith, processesIn, SHOP } from '../rig/services.ts';

const SEARCH = `node -e 'http.createServer((_, reply) => reply.end(process.env.WORD)).listen(9200)'`;

/** Fails on a database that was not migrated, or that an earlier run has used. */
const MIGRATE = `psql "$DB" -c 'CREATE TABLE orders (id int PRIMARY KEY)'`;
const ORDER = `psql "$DB" -c 'INSERT INTO orders VALUES (1)'`;

const urlOf = (host, port) => `postgresql://shop:it%27s@${host}:${port}/orders`;

describe('services', { ...needs('bwrap', 'psql', 'redis-server', 'curl'), concurrency: 2 }, () => {
  test('the build, each test run and the agent get fresh ones', async () => {
    const services = [
      { name: 'postgres', port: 5544, host: 'db', env: SHOP },
      'redis',
      { name: 'redis', port: 6380, env: { REDIS_PASSWORD: 'word' } },
    ];
    const check = [
      ORDER,
      'test $(redis-cli incr runs) = 1',
      'test $(redis-cli -p 6380 -a word incr runs) = 1',
    ].join(' && ');
    const env = { DB: urlOf('db', 5544) };
    const bench = benchWith(services, check, { env, build: MIGRATE, repeats: 2 });
    const onSocket = 'createdb -p 5544 scratch';
    const refused = '! psql postgresql://shop:wrong@db:5544/orders -c ""';
    bench.agent('mine', `${check} && ${onSocket} && ${refused} && ${FIX}`);
    assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'solved' });

    const ofDrive = await bench.cli('show', 'b1', 'mine');
    assert.match(ofDrive.stdout, /postgres on port 5544.*password authentication failed/s);
    const ofArming = await bench.cli('show', 'b1', '--logs');
    assert.match(ofArming.stdout, /redis on port 6380.*Ready to accept/s);

    services.push({ name: 'redis', port: 6381 });
    const again = await bench.json('run');
    assert.deepEqual([ran(again).arm, ran(again).score, ran(again).drive], [1, 1, undefined]);

    const kept = bench.path('.artifacts/cache/services');
    assert.equal(readdirSync(kept).filter((name) => !name.endsWith('.complete')).length, 1);
    await bench.raw('gc');
    assert.ok(!existsSync(kept));
  });

  test('any command is one, and an agent reaches it past its proxy', async () => {
    const search = { name: 'search', command: `sleep 0.3; ${SEARCH}`, port: 9200, host: 'search' };
    const check = 'test $(curl -s http://search:9200) = found';
    const bench = benchWith([{ ...search, env: { WORD: 'found' } }], check);
    bench.agent('mine', `${check} && ${FIX}`);
    assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'solved' });
  });

  test('one that does not start costs no attempt and leaves no verdict', async () => {
    const gate = join(scratch(), 'licence');
    const port = await freePort();
    const command = `cat '${gate}' && redis-server --bind 127.0.0.1 --port ${port}`;
    const bench = benchWith([{ name: 'cache', command, port }], 'true', { sandbox: 'none' });
    bench.agent('mine', FIX, { max_cost_usd: 1 });
    const cause = /The service cache on port \d+ did not start: cat: .*No such file/;
    assert.match((await bench.cli('arm')).text, cause);

    writeFileSync(gate, '');
    await assertArms(bench);
    rmSync(gate);
    const failed = await bench.cli('run', '--yes', '--max-cost', '10');
    assert.match(failed.text, cause);
    assert.deepEqual(bench.launches, []);
    assert.ok(!existsSync(bench.path('.artifacts/attempts/calc/b1/mine/t1/1')));

    writeFileSync(gate, '');
    assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'solved' });
  });

  test('with no sandbox, runs take turns, and a port that is in use is refused', async (t) => {
    const port = await freePort();
    const services = [{ name: 'postgres', port, env: SHOP }];
    const settings = { sandbox: 'none', build: MIGRATE, env: { DB: urlOf('localhost', port) } };
    const bench = benchWith(services, ORDER, settings);
    const script = `${ORDER} && createdb -p ${port} scratch && sleep 0.5 && ${FIX}`;
    bench.agent('one', script).agent('two', script);
    const result = await bench.runAll('--jobs', '2');
    assert.deepEqual(states(result), { 'b1 one': 'solved', 'b1 two': 'solved' });

    const real = createServer((client) => client.destroy());
    await once(real.listen(port, '127.0.0.1'), 'listening');
    t.after(() => real.close());
    const refused = await benchWith(services, ORDER, settings).cli('arm');
    assert.match(refused.text, new RegExp(`Port ${port} is in use on this machine`));

    const named = benchWith([{ name: 'redis', host: 'cache.test' }], 'true', { sandbox: 'none' });
    assert.match((await named.cli('arm')).text, /host name cache.test cannot lead to the service/);
  });

  test('a copy or an export says that it has none', async () => {
    const bench = benchWith(['redis'], 'true').agent('mine');
    const copy = await bench.cli('prepare', '--to', join(scratch(), 'copy'));
    assert.match(copy.text, /start redis on port 6379 yourself/);
    const harbor = await bench.json('export', 'harbor', join(scratch(), 'tasks'));
    assert.deepEqual([harbor.code, harbor.written], [1, []]);
    assert.match(harbor.left_out[0].reason, /need services/);
    const rows = await bench.json('export', 'swe-bench', join(scratch(), 'rows.json'));
    assert.match(rows.warnings.join(), /b1 need services/);
  });

  test('an agent with an open network gets them on this machine', async () => {
    const port = await freePort();
    const count = `redis-cli -h cache -p ${port} incr runs`;
    const bench = benchWith([{ name: 'redis', port, host: 'cache' }], 'true', { build: count });
    bench.agent('mine', `test $(${count}) = 2 && ${FIX}`, { network: 'open' });
    assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'solved' });
  });

  for (const sandbox of ['bubblewrap', 'none']) {
    test(`none outlives a killed bakeoff (${sandbox})`, async () => {
      const folder = scratch();
      const [postgres, redis] = [await freePort(), await freePort()];
      const services = [
        { name: 'postgres', port: postgres },
        { name: 'redis', port: redis },
      ];
      const busy = `psql -p ${postgres} postgres -c 'SELECT pg_sleep(600)'`;
      const bench = benchWith(
        services,
        `(sleep 0.5; readlink /proc/self/ns/net > network) & ${busy}`,
        { sandbox },
      );
      bench.env = { TMPDIR: folder };
      const { child, done } = bench.start('arm');
      const parent = sandbox === 'none' ? folder : bench.path('.artifacts/cache/tmp');
      const readNetwork = () => {
        const paths = existsSync(parent) ? readdirSync(parent) : [];
        const file = paths.map((name) => join(parent, name, 'workspace/network')).find(existsSync);
        return file && readFileSync(file, 'utf8').trim();
      };
      await until(readNetwork, 'the tests to start');
      const place = sandbox === 'none' ? folder : readNetwork();
      assert.ok(processesIn(place).length > 5);
      child.kill('SIGKILL');
      await done;
      await until(() => processesIn(place).length === 0, 'the services to end');
    });
  }
});
