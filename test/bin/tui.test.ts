import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { createElement } from 'react';
import { Interrupt } from '../../bin/interrupt.ts';
import { Controller } from '../../bin/tui/controller.ts';
import { Session } from '../../bin/tui/session.ts';
import { foldTrials } from '../../bin/views/states.ts';
import { openBench } from '../../domain/bench/bench.ts';
import { loadMatrix } from '../../domain/bench/matrix.ts';
import { Bench, FIX, reportUsage } from '../rig/bench.ts';
import { NODE_ONLY_PATH, until } from '../rig/cli.ts';

process.env.NO_COLOR = '1';
process.env.PATH = NODE_ONLY_PATH;
const { render } = await import('ink-testing-library');
const { App } = await import('../../bin/tui/app.tsx');

async function open(t, bench, choice = {}, spending = {}) {
  bench.save();
  const matrix = await loadMatrix(openBench(bench.folder, { sandbox: 'none' }), choice);
  const session = new Session(
    matrix,
    { target: 'summarize', flags: { jobs: 2 }, spending: { driveJobs: 1, ...spending } },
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

const SLOWS_THE_TEST = "echo 'setTimeout(() => {}, 600);' >> lib.js";

async function benchWithEveryState() {
  const bench = Bench.calc({ count: 2, project: { suite: false } });
  bench.agent('good', `${FIX}; printf 'said \\033[31m'; ${reportUsage({ cost_usd: 0.25 })}`);
  bench.agent('bad', 'true').agent('off', 'exit 75').agent('old');
  bench.bugs[1].fix_sha = 'abc1234';
  await bench.approve();
  bench.candidates[3].model = 'newer';
  return bench;
}

/** [what is shown, the keys to press next, what the screen then holds] */
const TOUR = [
  ['Tab shows the prompt', '\t', /\[prompt\][\s\S]*Adding two and three/],
  ['the transcript shows escape codes as text', '\t', /said \^\[\[31m/],
  ['the next section is the patch', '\t', /\+exports\.add/],
  ['a failed cell names the failing test', 'l\t', /Still fails: test\/add\.test\.js::adds two/],
  ['a stale cell says what changed', 'll\t', /b1 × old: stale, model changed/],
  ['a blocked cell says why', 'j', /commit abc1234 is not in/],
  [
    'the review lists the drives, and what they replace',
    'a\r',
    /Review: 2 drives[\s\S]*b1 × old +command newer.*replaces stale[\s\S]*attempts: unknown/,
  ],
  ['Esc leaves the review, and keeps the selection', '\x1b', /2 selected[\s\S]*Space select/],
  ['? shows the help', '?', /end the running drives/],
];

test('a matrix with every state', async (t) => {
  const { shows, press } = await open(t, await benchWithEveryState());

  await t.test('the grid shows the totals and the state of each cell', async () => {
    await shows(
      /2\/8 scored.*spent \$0\.00[\s\S]*b1 +✓ armed +\[✓ solved +\] ✗ failed +\? pending +~ stale/,
    );
  });

  await t.test("it shows a blocked bug's reason, and the current cell's cost", async () => {
    await shows(/b2 +⊘ commit-mi.*⊘ blocked[\s\S]*Cost: \$0\.25 \(reported\)/);
  });

  for (const [title, keys, pattern] of TOUR) await t.test(title, () => press(keys, pattern));
});

const SELECTING = [
  ['Enter needs a selection', '\r', /Nothing is selected/],
  ['r selects the row', 'r', /3 selected/],
  ['c selects the column', 'c', /4 selected/],
  ['a selects what the filter shows', 'aa/thr\ra', /2 selected/],
  [
    'Space drops a cell, and the review shows the most that the rest can cost',
    'j \ry',
    /Review: 1 drive[\s\S]*b1 × three[\s\S]*At most: \$2\.00/,
  ],
];

test('selecting and approving', async (t) => {
  const bench = Bench.oracleOnly({ count: 2 });
  for (const key of ['one', 'two', 'three']) bench.agent(key, FIX, { max_cost_usd: 2 });
  const { session, shows, press } = await open(t, bench);

  for (const [title, keys, pattern] of SELECTING) await t.test(title, () => press(keys, pattern));

  await t.test('only a lone y approves', async () => {
    await shows(/y approve/);
    for (const keys of ['\r', 'yes', 'Y']) await press(keys, /Review/);
    await sleep(100);
    assert.equal(session.phase, 'idle');
  });

  await t.test('a cap raised during the review voids the approval', async () => {
    bench.candidates[2].max_cost_usd = 50;
    bench.save();
    await press('y', /approval is void/);
    await until(() => session.phase === 'idle');
    await shows(/○ ready/);
    assert.deepEqual(bench.launches, []);
  });
});

test('the review offers y only once it would take it', async (t) => {
  const { controller, press, frames } = await open(t, Bench.oracleOnly().agent('one'));
  await press('a\r', /y approve/);
  assert.equal(controller.review.isShown, true);
  assert.doesNotMatch(
    frames.find((frame) => frame.includes('Review: 1 drive')),
    /y approve/,
  );
});

test('a cell is "scoring" from the end of its drive until its verdict', async (t) => {
  const { press, frames } = await open(
    t,
    Bench.oracleOnly().agent('one', `${FIX}; ${SLOWS_THE_TEST}`),
  );
  await press('a\r', /y approve/);
  await press('y', /✓ solved +\]/);
  assert.ok(frames.some((frame) => /\[▹ scoring/.test(frame)));
  assert.ok(!frames.some((frame) => /\[~ stale/.test(frame)));
});

test('the first screen says that it waits for approval, until nothing does', async (t) => {
  const { session, shows, press, lastFrame } = await open(t, Bench.oracleOnly().agent('one'));
  await shows(/1 drive waits for your approval\. Select with Space or a, then press Enter\./);
  await press('a\r', /y approve/);
  await press('y', /Done\./);
  await until(() => session.phase === 'idle');
  await press('j', /Space select/);
  assert.doesNotMatch(lastFrame(), /approval/);
});

test('--max-cost bounds all the approvals of one screen together', async (t) => {
  const costly = [`${FIX}; ${reportUsage({ cost_usd: 0.75 })}`, { max_cost_usd: 1 }];
  const bench = Bench.oracleOnly()
    .agent('one', ...costly)
    .agent('two', ...costly);
  const { session, press } = await open(t, bench, {}, { maxCost: 1.5 });
  await press(' \r', /y approve/);
  await press('y', /spent \$0\.75[\s\S]*Done\./);
  await until(() => session.phase === 'idle');
  await press('l', /1 drive waits/);
  await press(' \r', /y approve/);
  await press('y', /1 drive did not fit --max-cost/);
  assert.deepEqual(bench.launches, ['one']);
});

test('a key looks at only the cells on the screen', async (t) => {
  const bench = Bench.oracleOnly();
  for (let index = 0; index < 200; index += 1) bench.agent(`agent${index}`);
  const { session, press, lastFrame } = await open(t, bench);
  const looked = t.mock.method(session.board, 'cell');
  await press('l'.repeat(150), /‹.*agent150 +›/);
  assert.ok(new Set(looked.mock.calls.map((call) => call.arguments[0])).size <= 14);
  assert.equal(lastFrame().split('\n').length, 23);
});

describe('trials fold into one figure, under the symbol that most needs attention', () => {
  for (const [trials, text] of [
    [['solved', 'failed', 'solved'], '◐ 2/3'],
    [['solved', 'stale', 'solved'], '~ 2/2'],
    [['ready', 'ready'], '○ ready'],
  ]) {
    test(`${trials.join(', ')} is shown as ${text}`, () => {
      assert.equal(foldTrials(trials).text, text);
    });
  }
});

test('it says that it is done only once quitting cuts nothing short', async (t) => {
  const bench = Bench.oracleOnly();
  bench.agent('good', FIX);
  const { session } = await open(t, bench);
  session.approve(session.board.run.plan());
  await until(() => session.phase !== 'driving');
  assert.equal(session.message.startsWith('Done'), session.phase === 'idle');
  await until(() => session.message.startsWith('Done'));
  session.stop();
  assert.equal((await session.ended()).exitCode, 0);
});
