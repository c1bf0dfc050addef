import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { Records } from '../../cache/records.ts';
import { Build } from '../../pipeline/build.ts';
import { defineRule } from '../../pipeline/rule.ts';
import { scratch } from '../rig/repo.ts';

/**
 * Each node adds its own value to its needs', modulo 3 so that outputs often stay the same.
 * A value of 9 throws.
 */
async function build(folder, graph, values) {
  const runs = [];
  const fileOf = (index) => join(folder, `out-${index}`);
  const sum = defineRule({
    name: 'sum',
    version: 1,
    id: String,
    needs: (index) => Object.fromEntries(graph[index].map((need) => [`n${need}`, sum(need)])),
    inputs: (index, needs) => ({ index, value: values[index], ...needs }),
    async run(index, needs) {
      runs.push(index);
      if (values[index] === 9) throw new Error('nine');
      const total = Object.values(needs).reduce((left, right) => left + right, values[index]) % 3;
      writeFileSync(fileOf(index), `${values[index]} ${total}`);
      return total;
    },
    outputs: (index) => ({ file: fileOf(index) }),
  });
  const records = new Records(join(folder, 'cache'), false);
  const engine = new Build({
    records,
    jobs: 3,
    signal: new AbortController().signal,
    listener() {},
  });
  const outcomes = await Promise.all(graph.map((_, index) => engine.resolve(sum(index))));
  const results = outcomes.map(({ status }, index) =>
    status === 'done' ? readFileSync(fileOf(index), 'utf8') : status,
  );
  return { results, runs };
}

const SIZE = 6;
const node = fc.nat(SIZE - 1);
const graphs = fc.tuple(
  ...Array.from({ length: SIZE }, (_, index) => fc.subarray([...Array(index).keys()])),
);
const edits = fc.tuple(
  fc.constantFrom('input', 'input', 'overwrite', 'delete', 'forget'),
  node,
  fc.constantFrom(0, 1, 3, 9),
);

test('after any sequence of edits, an incremental build equals a clean one', async () => {
  const property = fc.asyncProperty(
    graphs,
    fc.array(edits, { minLength: 1, maxLength: 8 }),
    async (graph, steps) => {
      const folder = scratch();
      const values = graph.map(() => 0);
      await build(folder, graph, values);
      for (const [kind, index, value] of steps) {
        const file = join(folder, `out-${index}`);
        if (kind === 'input') values[index] = value;
        if (kind === 'overwrite' && existsSync(file)) writeFileSync(file, 'edited');
        if (kind === 'delete') rmSync(file, { force: true });
        if (kind === 'forget') rmSync(join(folder, 'cache'), { recursive: true, force: true });
        assert.deepEqual(
          (await build(folder, graph, values)).results,
          (await build(scratch(), graph, values)).results,
        );
      }
      const { runs } = await build(folder, graph, values);
      assert.deepEqual(
        runs.filter((index) => values[index] !== 9),
        [],
      );
    },
  );
  await fc.assert(property, { seed: 2026, numRuns: 30 });
});

test('an unchanged output stops the rebuild', async () => {
  const folder = scratch();
  await build(folder, [[], [0], [1]], [0, 0, 0]);
  assert.deepEqual((await build(folder, [[], [0], [1]], [3, 0, 0])).runs, [0]);
});

test('a failed branch holds back only what needs it', async () => {
  const { results } = await build(scratch(), [[], [0], []], [9, 0, 1]);
  assert.deepEqual(results, ['failed', 'unmet', '1 1']);
});
