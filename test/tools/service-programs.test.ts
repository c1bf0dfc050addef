import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, test } from 'node:test';
import { findProgram } from '../../adapters/toolchains/toolchains.ts';
import { FIX, states } from '../rig/bench.ts';
import { NODE_ONLY_PATH, needs, ROOT, start, until } from '../rig/cli.ts';
import { IMAGE, needsPodman, podman, STORE } from '../rig/containers.ts';
import { scratch, write } from '../rig/repo.ts';
import { cacheServer, freePort, redis } from '../rig/servers.ts';
import { assertArms, benchWith } from '../rig/services.ts';

const binOf = (tool) => `${ROOT}.tools/${tool}/bin`;
const pathWith = (tool) => ({ PATH: binOf(tool) + delimiter + NODE_ONLY_PATH });

/** Stands in for Redis's usual image, with this machine's server and client. */
function buildRedisImage(name) {
  const folder = scratch();
  const programs = ['redis-server', 'redis-cli'].map((program) => findProgram(program));
  const libraries = execFileSync('ldd', programs, { encoding: 'utf8' }).match(/\/\S+\.so\S*/g);
  for (const path of new Set([...programs, ...libraries]))
    cpSync(path, join(folder, 'files', path.split('/').at(-1)), { dereference: true });
  const load = '/files/ld-linux* --library-path /files';
  write(folder, {
    'redis-cli': `#!/bin/sh\nexec ${load} /files/redis-cli "$@"\n`,
    Dockerfile: [
      `FROM ${IMAGE}`,
      'COPY files /files',
      'COPY --chmod=755 redis-cli /usr/local/bin/',
      `ENTRYPOINT ["sh", "-c", "exec ${load} /files/redis-server \\"$@\\"", "sh"]`,
    ].join('\n'),
  });
  podman('build', '--quiet', '--tag', name, folder);
}

describe('where a service comes from', { ...needs('bwrap'), concurrency: 2 }, () => {
  for (const [title, version, program, env] of [
    ['MySQL', '8.4', `${binOf('mysql')}/mysqld`, pathWith('mysql')],
    ['MariaDB', undefined, '/usr/sbin/mariadbd', {}],
  ]) {
    test(`${title} has its accounts, on its port and its socket`, needs(program), async () => {
      const accounts = {
        MYSQL_ROOT_PASSWORD: 'top',
        MARIADB_USER: 'shop',
        MYSQL_PASSWORD: "it's",
        MYSQL_DATABASE: 'orders',
      };
      const check = [
        `mysql -h db -P 3307 -u shop "-pit's" orders -e 'CREATE TABLE orders (id int)'`,
        `mysql -u root -ptop -e 'SELECT * FROM orders.orders'`,
        `! mysql -u root -e 'SELECT 1'`,
      ].join(' && ');
      const service = { name: 'mysql', version, port: 3307, host: 'db', env: accounts };
      const bench = benchWith([service], check);
      bench.env = env;
      assert.doesNotMatch(await assertArms(bench), /Installing/);
    });
  }

  test(
    "with no sandbox, a client does not go to the machine's own socket",
    needs('/usr/sbin/mariadbd'),
    async () => {
      const port = await freePort();
      const check = `mysql -u root -e 'SELECT @@port' | grep ${port}`;
      await assertArms(benchWith([{ name: 'mysql', port }], check, { sandbox: 'none' }));
    },
  );

  test('MongoDB has its first user', needs(`${binOf('mongodb')}/mongod`), async () => {
    const env = { MONGO_INITDB_ROOT_USERNAME: 'shop', MONGO_INITDB_ROOT_PASSWORD: 'word' };
    // Only while it has no user may anybody add one.
    const addAnother = 'node $BAKEOFF_GUEST/add-mongodb-user.mjs 27017 other word 2>&1';
    const check = `${addAnother} | grep 'requires authentication'`;
    const bench = benchWith([{ name: 'mongodb', env }], check);
    bench.env = pathWith('mongodb');
    await assertArms(bench);
  });

  test(
    'the nearest version is installed, and gc keeps it while it is used',
    needs('micromamba'),
    async () => {
      const check = 'redis-cli info server | grep redis_version:6.2';
      const bench = benchWith([{ name: 'redis', version: '6.1' }], check);
      const text = await assertArms(bench);
      assert.match(text, /Installing Redis 6\.2 from conda-forge/);
      assert.match(
        text,
        /Redis 6\.1 is not on this machine or conda-forge, so the nearest, 6\.2\./,
      );

      const programs = bench.path('.artifacts/cache/programs');
      await bench.raw('gc');
      assert.equal(readdirSync(programs).length, 1);
      bench.project.services = [];
      bench.save();
      await bench.raw('gc');
      assert.deepEqual(readdirSync(programs), []);
    },
  );

  test('a worker starts its own', needs('redis-server'), async (t) => {
    const [{ env }, port] = [await cacheServer(t), await freePort()];
    await redis(t, port);
    const check = 'test $(redis-cli incr runs) = 1';
    const bench = benchWith(['redis'], check).agent('mine', `${check} && ${FIX}`);
    bench.env = env;
    const queue = ['--queue', `redis://127.0.0.1:${port}`];
    const flags = [...queue, '--sandbox', 'bubblewrap'];
    const worker = start(scratch(), ['worker', ...flags], { env: bench.variables });
    t.after(() => worker.child.kill('SIGKILL'));
    assert.deepEqual(states(await bench.runAll(...queue)), { 'b1 mine': 'solved' });
    assert.match(bench.attempt('mine', { file: 'services.log' }), /Ready to accept/);
  });

  test(
    'with containers it is its image, and ends with a killed bakeoff',
    needsPodman(),
    async (t) => {
      const image = 'docker.io/library/redis:0.1';
      buildRedisImage(image);
      const services = [{ name: 'redis', version: '0.1', port: 6380, host: 'cache' }];
      const count = 'redis-cli -h cache -p 6380 incr runs';
      const check = `test $(${count}) = 2`;
      const bench = benchWith(services, check, { sandbox: 'podman', image, build: count });
      bench.env = STORE;
      bench.agent('mine', `${check} && touch reached && sleep 600`, { max_cost_usd: 1 });
      const { child, done } = bench.start('run', '--yes', '--max-cost', '1');
      t.after(() => child.kill('SIGKILL'));
      t.after(() => podman('rmi', '--force', image));
      const running = bench.path('.artifacts/running');
      const hasReached = () => spawnSync('find', [running, '-name', 'reached']).stdout.length > 0;
      await Promise.race([until(hasReached), done.then(({ text }) => assert.fail(text))]);

      const listContainers = () =>
        podman('ps', '--all', '--quiet', '--filter', `ancestor=${image}`);
      assert.equal(listContainers().split('\n').length, 3);
      child.kill('SIGKILL');
      await until(() => listContainers() === '', 'the containers to end');
    },
  );
});
