import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, FIX, states } from '../rig/bench.ts';
import { needs, until } from '../rig/cli.ts';
import { Terminal } from '../rig/terminal.ts';

async function open(t, bench, variables = {}) {
  bench.save();
  const env = { ...bench.variables, ...variables };
  const terminal = new Terminal(bench.folder, ['run', '--sandbox', 'none'], { env });
  t.after(() => terminal.close());
  await terminal.idle();
  return terminal;
}

test('choosing cells in a terminal', needs('tmux'), async (t) => {
  const bench = Bench.oracleOnly({ count: 2 }).agent('one').agent('two');
  const first = await open(t, bench, { NO_COLOR: '1', CI: 'true' });

  await t.test('NO_COLOR leaves out all colours', () => {
    assert.ok(!first.screen('-e').includes('\x1b['));
  });

  await t.test('a y typed before the review shows does not approve', async () => {
    first.keys('a', 'Enter', 'y', 'y');
    await first.shows(/Review: 4 drives/);
  });

  await t.test('leaving restores the screen, and launches nothing', async () => {
    first.keys('Enter');
    first.keys('q');
    await first.shows(/before\n[\s\S]*Nothing was approved\.\nexit 3/);
    assert.deepEqual(bench.launches, []);
  });

  const second = await open(t, bench);

  await t.test('approving one cell launches exactly that one', async () => {
    await second.approve('Down', 'l', 'Space');
    await second.shows(/Done\./);
    await second.idle();
    assert.deepEqual(bench.launches, ['two']);
  });

  await t.test('the header stays on top in a smaller window', async () => {
    second.tmux('resize-window', '-x', '60', '-y', '14');
    await second.shows(/^bakeoff calc {2}1\/4 scored/);
  });

  await t.test('leaving after a drive prints the matrix, and launches no more', async () => {
    second.keys('q');
    await second.shows(/b2 +armed +○ ready +✓ solved[\s\S]*exit 0/);
    assert.deepEqual(bench.launches, ['two']);
  });
});

test('Ctrl-C during a drive', needs('tmux'), async (t) => {
  const script = `${FIX}; echo thinking hard; sleep 500`;
  const bench = Bench.oracleOnly({ count: 2 }).agent('slow', script);
  const terminal = await open(t, bench);
  await terminal.approve('a');
  terminal.keys('Tab', 'Tab');
  await terminal.shows(/thinking hard/);

  await t.test('the first one says that no more drives start', async () => {
    terminal.keys('C-c');
    await terminal.shows(/Starting no more/);
  });

  await t.test('the second one ends the running drive, and starts no other', async () => {
    terminal.keys('C-c');
    await until(() => terminal.screen().includes('exit 130'));
    const status = await bench.json('status');
    assert.deepEqual(states(status), { 'b1 slow': 'interrupted', 'b2 slow': 'ready' });
  });

  await t.test("the agent's work is kept", () => {
    assert.match(bench.attempt('slow', { file: 'patch.diff' }), /right \+ left/);
  });
});

test('compare in a terminal', needs('tmux'), async (t) => {
  const bench = Bench.oracleOnly().agent('one').agent('two', 'true');
  bench.save();
  function compare() {
    const args = ['compare', 'one', 'two', '--sandbox', 'none'];
    const terminal = new Terminal(bench.folder, args, { env: bench.variables, rows: 50 });
    t.after(() => terminal.close());
    return terminal;
  }
  const comparison = /Solved only, or more often, by one: b1[\s\S]*exit 0/;

  await t.test('leaving without an approval launches nothing', async () => {
    const terminal = compare();
    await terminal.shows(/2 drives wait for your approval/);
    terminal.keys('q');
    await terminal.shows(/no scored bug in common yet[\s\S]*Nothing was approved\.\nexit 3/);
    assert.deepEqual(bench.launches, []);
  });

  await t.test('the comparison is printed once the approved drives have ended', async () => {
    const terminal = compare();
    await terminal.shows(/2 drives wait for your approval/);
    terminal.keys('a', 'Enter');
    await terminal.shows(/Review: 2 drives[\s\S]*y approve/);
    terminal.keys('y');
    await terminal.shows(comparison);
    assert.deepEqual(bench.launches, ['one', 'two']);
  });

  await t.test('with nothing to approve, it waits for no key', async () => {
    await compare().shows(comparison);
    assert.equal(bench.launches.length, 2);
  });
});
