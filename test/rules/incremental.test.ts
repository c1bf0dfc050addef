import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { Bench, calcRepo, OUT, TICKETS } from '../rig/bench.ts';

const EDITS = {
  ticket: (bench, on) => Object.assign(bench.bugs[0], { ticket: on ? TICKETS.b2 : TICKETS.b1 }),
  oracle: (bench, on) =>
    Object.assign(bench.bugs[0], { oracle_from_fix: [`test/${on ? 'name' : 'add'}.test.js`] }),
  suite: (bench, on) => Object.assign(bench.project, { suite: !on }),
  install: (bench, on) =>
    Object.assign(bench.project, { install: on ? 'mkdir vendor && touch vendor/file' : undefined }),
  cache: (bench) => rmSync(bench.path('.artifacts/cache'), { recursive: true }),
};

async function outcome(bench) {
  const { code, bugs, cells } = await bench.json('run', '--candidate', 'reference,noop');
  const report = cells[0].quality ? bench.readJson(`${OUT}/report/summary.json`).rollup : undefined;
  return { code, bugs, report, cells: cells.map(({ state, quality }) => [state, quality]) };
}

test('the real graph, built edit by edit, ends as a clean build does', async () => {
  const { repo, bugs } = calcRepo();
  const edit = fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.boolean());
  const property = fc.asyncProperty(
    fc.array(edit, { minLength: 3, maxLength: 4 }),
    async (steps) => {
      const bench = new Bench({ repo, bugs: [{ ...bugs[0] }] });
      let last = await outcome(bench);
      for (const [name, on] of steps) {
        EDITS[name](bench, on);
        last = await outcome(bench);
      }
      assert.deepEqual(
        last,
        await outcome(new Bench({ repo, bugs: bench.bugs, project: bench.project })),
      );
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 2, endOnFailure: true });
});
