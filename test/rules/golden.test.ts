import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { Bench } from '../rig/bench.ts';

// These values are in users' paid attempts. If a test here fails, fix the code and not the test.
const bench = Bench.oracleOnly();

before(async () => {
  bench.bugs[0].title = 'Sums are wrong';
  bench.write({ 'tools/notes.txt': 'mounted\n', 'rules.md': 'Be brief.\n' });
  const brought = { mount: ['./tools'], files: { 'AGENTS.md': 'rules.md' } };
  bench.candidates.push({
    key: 'mine',
    command: 'true',
    model: 'm',
    effort: 'low',
    max_cost_usd: 1,
    ...brought,
  });
  await bench.runAll();
});

test('the prompt never changes', () => {
  assert.equal(
    bench.attempt('mine', { file: 'prompt.md' }),
    `Fix the bug described below. The repository is in the current directory.

# Sums are wrong

Adding two and three gives minus one, where everybody expects five.

Change the code so that the bug is gone and everything else works as before. Leave your changes in the
working tree. They will be judged by tests that you cannot see; changes to tests and to their configuration are not used.
Nobody can answer questions, so work until you are done.
`,
  );
});

test('the key of a drive never changes', () => {
  assert.deepEqual(bench.attempt('mine').key, {
    rule: 'drive',
    version: 1,
    inputs: {
      cell: 'calc/b1/mine/t1',
      baseline: '3071fc96371c1217caba89f3df6bcd999bbbb761',
      prompt: '0877424593c3f7fe0877fcf662fb27bc5615033b54ca2c823804b628b95d4516',
      agent: 'command',
      model: 'm',
      effort: 'low',
      command: 'b5bea41b6c623f7c09f1bf24dcae58ebab3c0cdd90ad966bc43a45b44867e12b',
      mount: '1fdcc5d68b11086002c02da25c08ca7c9ef5a3302eeca4eddfa2e8e90ba97da4',
      files: '336d30704aff43f0e39fd65362aa53d2a5f07da1414faf204ea0c86ff8dec3d6',
    },
  });
});

test("a feature's prompt never changes", async () => {
  const other = Bench.oracleOnly();
  Object.assign(other.bugs[0], { kind: 'feature', title: 'Sums' });
  other.candidates.push({ key: 'mine', command: 'true' });
  await other.runAll();
  assert.equal(
    other.attempt('mine', { file: 'prompt.md' }),
    `Implement the change described below. The repository is in the current directory.

# Sums

Adding two and three gives minus one, where everybody expects five.

Change the code so that it does what is described and everything else works as before. Leave your changes in the
working tree. They will be judged by tests that you cannot see; changes to tests and to their configuration are not used.
Nobody can answer questions, so work until you are done.
`,
  );
});
