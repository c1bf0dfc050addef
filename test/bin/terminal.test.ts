import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, FIX, states } from '../rig/bench.ts';
import { needs, until } from '../rig/cli.ts';
import { Terminal } from '../rig/terminal.ts';

async function open(t, bench, options) {
  bench.save();
  const terminal = new Terminal(bench.folder, ['run', '--sandbox', 'none'], options);
  t.after(() => terminal.close());
  await terminal.idle();
  return terminal;
}

test('leaving launches nothing, and approving one cell launches exactly that one', needs('tmux'), async (t) => {
  const bench = Bench.calc({ count: 2 }).agent('one').agent('two');
  const left = await open(t, bench, { env: { NO_COLOR: '1', CI: 'true' } });
  assert.ok(!left.screen('-e').includes('\x1b['));
  left.keys('a', 'Enter', 'y', 'y');
  await left.shows(/Review: 4 drives/);
  left.keys('Enter');
  left.keys('q');
  await left.shows(/before\n[\s\S]*Nothing was approved\.\nexit 3/);
  assert.deepEqual(bench.launches, []);

  const terminal = await open(t, bench);
  await terminal.approve('Down', 'l', 'Space');
  await terminal.shows(/Done\./);
  await terminal.idle();
  terminal.tmux('resize-window', '-x', '60', '-y', '14');
  await terminal.shows(/^bakeoff calc {2}1\/4 scored/);
  terminal.keys('q');
  await terminal.shows(/b2 +armed +○ ready +✓ solved[\s\S]*exit 0/);
  assert.deepEqual(bench.launches, ['two']);
});

test(
  'Ctrl-C starts no more drives, and a second one ends the running one and keeps its work',
  needs('tmux'),
  async (t) => {
    const bench = Bench.calc({ count: 2 }).agent('slow', `${FIX}; echo thinking hard; sleep 500`);
    const terminal = await open(t, bench);
    await terminal.approve('a');
    terminal.keys('Tab', 'Tab');
    await terminal.shows(/thinking hard/);
    terminal.keys('C-c');
    await terminal.shows(/Starting no more/);
    terminal.keys('C-c');
    await until(() => terminal.screen().includes('exit 130'));
    assert.deepEqual(states(await bench.json('status')), { 'b1 slow': 'interrupted', 'b2 slow': 'ready' });
    assert.match(bench.attempt('slow', { file: 'patch.diff' }), /right \+ left/);
  },
);
