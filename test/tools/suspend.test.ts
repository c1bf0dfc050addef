import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import fastGlob from 'fast-glob';
import { Clock } from '../../adapters/system/clock.ts';
import { supervise } from '../../adapters/system/process.ts';
import { Bench, FIX } from '../rig/bench.ts';
import { needs, until } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

const TIMEOUT_S = 4;

/** Spends a cent at each step until it is told to finish, in a session of its own. */
const SPENDS = `setsid sh -c 'cents=10; until [ -e "$HOME/finish" ]; do cents=$((cents + 1));
  echo "{\\"cost_usd\\": $cents.0e-2}" > "$BAKEOFF_USAGE_FILE"; echo $cents >> "$HOME/steps";
  sleep 0.05; done' & wait; ${FIX}`;

async function startSpending(sandbox) {
  const bench = Bench.oracleOnly({ sandbox });
  bench.agent('spends', SPENDS, { max_cost_usd: 1, timeout: TIMEOUT_S });
  bench.env = { TMPDIR: scratch() };
  const { plan } = await bench.json('run');
  const run = bench.start('run', '--approve', plan.digest);
  const cwd = sandbox === 'none' ? bench.env.TMPDIR : bench.path('.artifacts/running');
  const find = () => fastGlob.sync('**/home/steps', { cwd, absolute: true, suppressErrors: true });
  await until(() => find().length > 0, 'the agent');
  return { bench, ...run, steps: find()[0] };
}

describe('an agent whose bakeoff is suspended', { concurrency: true }, () => {
  for (const sandbox of ['bubblewrap', 'none']) {
    test(
      `pauses, and the pause is not its time (${sandbox})`,
      needs('bwrap', 'setsid'),
      async (t) => {
        const { bench, child, done, steps } = await startSpending(sandbox);
        t.after(() => child.kill('SIGKILL'));
        child.kill('SIGSTOP');
        await sleep(2000);
        const before = readFileSync(steps, 'utf8');
        await sleep(TIMEOUT_S * 1000);
        assert.equal(readFileSync(steps, 'utf8'), before);

        write(dirname(steps), { finish: '' });
        child.kill('SIGCONT');
        await done;
        const { ended, seconds, usage } = bench.attempt('spends');
        assert.equal(ended, 'finished');
        assert.ok(seconds < TIMEOUT_S && usage.cost_usd < 1, `${seconds} s, $${usage.cost_usd}`);
      },
    );
  }
});

test('a command does not begin while bakeoff is held up before it can pause or time it', async () => {
  const cwd = scratch();
  const hasBegun = () => existsSync(join(cwd, 'begun'));
  let beganEarly;
  class HeldUpClock extends Clock {
    start() {
      execFileSync('sleep', ['0.5']);
      beganEarly = hasBegun();
      super.start();
    }
  }
  const clock = new HeldUpClock(60_000);
  await supervise(['touch', 'begun'], { cwd, env: process.env, timeoutMs: 60_000, clock });
  clock.stop();
  assert.deepEqual({ beganEarly, began: hasBegun() }, { beganEarly: false, began: true });
});
