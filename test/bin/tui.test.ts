import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { createElement } from 'react';
import { Interrupt } from '../../bin/interrupt.ts';
import { Controller } from '../../bin/tui/controller.ts';
import { Session } from '../../bin/tui/session.ts';
import { foldTrials } from '../../bin/views/states.ts';
import { openBench } from '../../rules/bench/bench.ts';
import { loadMatrix } from '../../rules/bench/matrix.ts';
import { Bench, FIX } from '../rig/bench.ts';
import { until } from '../rig/cli.ts';

process.env.NO_COLOR = '1';
const { render } = await import('ink-testing-library');
const { App } = await import('../../bin/tui/app.tsx');

async function open(t, bench, choice = {}) {
  bench.save();
  const matrix = await loadMatrix(openBench(bench.folder, { sandbox: 'none' }), choice);
  const session = new Session(
    matrix,
    { target: 'summarize', flags: { jobs: 2 }, spending: { driveJobs: 1 } },
    new Interrupt(),
  );
  const controller = new Controller(session);
  const { stdin, frames, lastFrame, unmount } = render(createElement(App, { controller }));
  const shows = (pattern) =>
    until(() => pattern.test(lastFrame()), pattern).catch(() => assert.match(lastFrame(), pattern));
  t.after(async () => {
    session.stop();
    await session.ended();
    unmount();
  });
  session.start();
  await until(() => session.phase === 'idle');
  const press = (keys, pattern) => {
    stdin.write(keys);
    return shows(pattern);
  };
  return { controller, session, shows, press, frames, lastFrame };
}

test('it shows each state with its reason, and the details of a cell as text', async (t) => {
  const bench = Bench.calc({ count: 2 });
  const usage = `echo '{"cost_usd": 0.25}' > "$BAKEOFF_USAGE_FILE"`;
  bench
    .agent('good', `${FIX}; printf 'said \\033[31m'; ${usage}`)
    .agent('bad', 'true')
    .agent('off', 'exit 75')
    .agent('old');
  bench.bugs[1].fix_sha = 'abc1234';
  await bench.approve();
  bench.candidates[3].model = 'newer';

  const { shows, press } = await open(t, bench);
  await shows(/2\/8 scored.*spent \$0\.00[\s\S]*b1 +✓ armed +\[✓ solved +\] ✗ failed +\? pending +~ stale/);
  await shows(/b2 +⊘ commit-mi.*⊘ blocked[\s\S]*Cost: \$0\.25 \(reported\)/);
  await press('\t', /\[prompt\][\s\S]*Adding two and three/);
  await press('\t', /said \^\[\[31m/);
  await press('\t', /\+exports\.add/);
  await press('l\t', /Still fails: test\/add\.test\.js::adds two/);
  await press('ll\t', /b1 × old: stale, model changed/);
  await press('j', /commit abc1234 is not in/);
  await press('a\r', /Review: 2 drives[\s\S]*b1 × old +command newer.*replaces stale[\s\S]*attempts: unknown/);
  await press('\x1b', /2 selected[\s\S]*Space take/);
  await press('?', /end the running drives/);
});

test('keys take cells, rows, columns and what the filter shows; only a lone y approves', async (t) => {
  const bench = Bench.calc({ count: 2 });
  for (const key of ['one', 'two', 'three']) bench.agent(key, FIX, { max_cost_usd: 2 });
  const { session, shows, press } = await open(t, bench);
  await press('\r', /Nothing is selected/);
  await press('r', /3 selected/);
  await press('c', /4 selected/);
  await press('aa/thr\ra', /2 selected/);
  await press('j \ry', /Review: 1 drive[\s\S]*b1 × three[\s\S]*At most: \$2\.00/);
  await shows(/y approve/);
  for (const keys of ['\r', 'yes', 'Y']) await press(keys, /Review/);
  await sleep(100);
  assert.equal(session.phase, 'idle');

  bench.candidates[2].max_cost_usd = 50;
  bench.save();
  await press('y', /approval is void/);
  await until(() => session.phase === 'idle');
  await shows(/○ ready/);
  assert.deepEqual(bench.launches, []);
});

test('the review offers y only once it would take it', async (t) => {
  const { controller, press, frames } = await open(t, Bench.calc().agent('one'));
  await press('a\r', /y approve/);
  assert.equal(controller.review.isShown, true);
  assert.doesNotMatch(
    frames.find((frame) => frame.includes('Review: 1 drive')),
    /y approve/,
  );
});

test('a key looks at only the cells on the screen', async (t) => {
  const bench = Bench.calc();
  for (let index = 0; index < 200; index += 1) bench.agent(`agent${index}`);
  const { session, press, lastFrame } = await open(t, bench);
  const looked = t.mock.method(session.board, 'cell');
  await press('l'.repeat(150), /‹.*agent150 +›/);
  assert.ok(new Set(looked.mock.calls.map((call) => call.arguments[0])).size <= 14);
  assert.equal(lastFrame().split('\n').length, 23);
});

test('trials fold into one figure, under the symbol that most needs attention', () => {
  assert.equal(foldTrials(['solved', 'failed', 'solved']).text, '◐ 2/3');
  assert.equal(foldTrials(['solved', 'stale', 'solved']).text, '~ 2/2');
  assert.equal(foldTrials(['ready', 'ready']).text, '○ ready');
});
