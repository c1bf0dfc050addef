import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { readResults } from '../bench/real-results.ts';
import { scratch, write } from '../rig/repo.ts';

const HEADER = 'agent,task,solved,cost_usd';

function read(...lines) {
  const folder = scratch();
  write(folder, { 'results.csv': `\uFEFF${lines.join('\r\n')}\r\n` });
  return readResults(join(folder, 'results.csv'));
}

test("a spreadsheet's CSV gives each agent's results on the shared tasks", () => {
  assert.deepEqual(read(HEADER, '"a, big",t1,TRUE,0.5', '"a, big",t2,0,1', 'b,t1,0,'), [
    { key: 'a, big', results: [{ solved: 1, cost: 0.5 }] },
    { key: 'b', results: [{ solved: 0, cost: null }] },
  ]);
});

test('a bad row is refused with its line and cause', () => {
  assert.throws(() => read(HEADER, 'a,t1,1,1', 'b,t1,yes,1'), /results\.csv:3: solved is "yes"/);
  assert.throws(() => read(HEADER, 'a,t1,1,$1'), /:2: cost_usd is "\$1"/);
  assert.throws(() => read(HEADER, 'a,t1,1,1', 'a,t1,0,1'), /:3: a has t1 twice/);
  assert.throws(() => read('agent;task', 'a;t1'), /The columns must be/);
});
