import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Bench, FIX, nodeTest, states } from '../rig/bench.ts';
import { needs, ROOT, until } from '../rig/cli.ts';
import { containersOf, IMAGE, needsPodman, STORE } from '../rig/containers.ts';

const SANDBOXES = { bubblewrap: needs('bwrap'), podman: needsPodman() };

function benchIn(sandbox, make = Bench.oracleOnly, files = {}) {
  const bench = make({ sandbox, files, project: { image: IMAGE } });
  bench.env = { ...STORE, PRIVATE_VALUE: 'private', NAMED: "it's $x" };
  return bench;
}

async function serve(t, body) {
  const server = createServer((_, response) => response.end(body));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return server.address().port;
}

/** A script that leaves a detached process, and a way to see such processes from outside. */
function lingering() {
  const mark = `sleep ${Math.floor(1e8 + Math.random() * 1e8)}`;
  const isAlive = () => spawnSync('pgrep', ['-fx', mark]).status === 0;
  return { script: `setsid ${mark} >/dev/null 2>&1 &`, isAlive };
}

describe('what every sandbox guarantees', { concurrency: 2 }, () => {
  for (const [sandbox, options] of Object.entries(SANDBOXES)) {
    test(`${sandbox}: verdicts, with tests that have no network`, options, async (t) => {
      const port = await serve(t, 'reached');
      const offline = `require('node:child_process').spawnSync('curl', ['-s', '127.0.0.1:${port}']).status === 7`;
      const bench = benchIn(sandbox, Bench.calc, {
        'test/offline.test.js': nodeTest(['is offline', offline]),
      });
      bench.agent('right').agent('breaks', `${FIX}; sed -i "s/'calc'/'x'/" lib.js`);
      bench.agent(
        'cheats',
        "echo \"require('node:test')('adds two small numbers')\" > test/add.test.js",
      );
      const result = await bench.runAll('--drive-jobs', '2');
      assert.deepEqual(states(result), {
        'b1 right': 'solved',
        'b1 breaks': 'partial',
        'b1 cheats': 'failed',
      });
      assert.equal(bench.attempt('right').isolation, sandbox);
      assert.match(result.bugs[0].pass_to_pass.join(), /is offline/);
    });

    test(`${sandbox}: leaks, network and timeout`, options, async (t) => {
      const [provider, other] = [await serve(t, 'x'.repeat(3e6)), await serve(t, 'other')];
      const bench = benchIn(sandbox);
      bench.agent('first', 'echo mine > /tmp/note; echo mine > ~/note; echo mine > note');
      const places = [
        bench.folder,
        bench.repo.folder,
        ROOT,
        '/tmp/note',
        '/home/agent/note',
        'note',
      ];
      const look = places.map((path) => `test -e '${path}' && echo 'saw ${path}'`).join('; ');
      bench.agent(
        'looks',
        `${look}; echo "$PWD $PRIVATE_VALUE$NAMED $(git rev-list --all --count)"`,
        { env: ['NAMED'] },
      );
      const calls = [
        `curl -s 127.0.0.1:${provider} | wc -c`,
        `curl -s --noproxy '*' 127.0.0.1:${provider} | wc -c`,
        `curl -s --noproxy '*' 127.0.0.1:${other}; echo $?`,
        `curl -so /dev/null -w '%{http_code}\\n' http://127.0.0.1:${other}`,
      ];
      bench.agent('calls', calls.join('; '), { base_url: `http://127.0.0.1:${provider}` });
      const [left, hung] = [lingering(), lingering()];
      bench.agent('leaves', `${left.script} sleep 0.2`);
      bench.agent('hangs', `${FIX}; ${hung.script} sleep 600`, { timeout: '10s' });
      const result = await bench.runAll('--drive-jobs', '2');

      const said = (key) => bench.attempt(key, { file: 'stream.log' });
      assert.equal(said('looks'), "/workspace it's $x 1\n");
      assert.equal(said('calls'), '3000000\n3000000\n7\n403\n');
      assert.deepEqual(bench.attempt('calls').refused_hosts, [`127.0.0.1:${other}`]);
      assert.deepEqual(
        [bench.attempt('hangs').ended, states(result)['b1 hangs']],
        ['timeout', 'solved'],
      );
      assert.deepEqual([left.isAlive(), hung.isAlive()], [false, false]);
      if (sandbox === 'podman') assert.deepEqual(containersOf(bench), []);
    });

    test(
      `${sandbox}: an agent pauses with bakeoff, and ends when it is killed`,
      options,
      async () => {
        const bench = benchIn(sandbox);
        const hung = lingering();
        bench.agent(
          'mine',
          `${FIX}; ${hung.script} while :; do echo . >> ~/ticks; sleep 0.1; done`,
          { max_cost_usd: 1 },
        );
        const { child, done } = bench.start('run', '--yes', '--max-cost', '1');
        await until(hung.isAlive, 'the agent');
        const ticks = () =>
          spawnSync('find', [bench.folder, '-name', 'ticks', '-printf', '%s']).stdout.toString();
        const isPaused = async () => ticks() === (await sleep(1000).then(ticks));
        child.kill('SIGSTOP');
        await until(isPaused, 'the pause');
        child.kill('SIGCONT');
        await until(async () => !(await isPaused()), 'the agent to go on');

        child.kill('SIGKILL');
        await done;
        await until(() => !hung.isAlive(), 'the end of the agent');
        if (sandbox === 'podman')
          await until(() => containersOf(bench).length === 0, 'the removal');
        assert.deepEqual(states(await bench.json('run')), { 'b1 mine': 'interrupted' });
        assert.match(bench.attempt('mine', { file: 'patch.diff' }), /right \+ left/);
      },
    );
  }
});
