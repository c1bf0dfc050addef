import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { states } from '../rig/bench.ts';
import { bakeoff, NODE_ONLY_PATH } from '../rig/cli.ts';
import { assertFields } from '../rig/fields.ts';
import { scratch, write } from '../rig/repo.ts';

const VERDICTS = {
  careful: Array(5).fill('solved'),
  hasty: ['solved', 'partial', 'failed', 'failed', 'failed'],
  offline: Array(5).fill('pending'),
  reference: Array(5).fill('solved'),
  noop: Array(5).fill('failed'),
};

function demo(folder, ...flags) {
  const env = { PATH: NODE_ONLY_PATH };
  return bakeoff(folder, ['demo', '--sandbox', 'none', ...flags], { env });
}

test('the demo, with no sandbox', async (t) => {
  const folder = scratch();
  write(folder, { 'notes.txt': 'mine' });

  await t.test('it recommends a candidate, and says where its report is', async () => {
    const { code, text, stdout } = await demo(folder);
    assert.equal(code, 0, text);
    assert.match(stdout, /^Use careful: [\s\S]*costs were pretend/m);
    assert.ok(existsSync(join(folder, stdout.match(/Report: (\S+)/)[1])));
  });

  await t.test('its ladder goes up on a broken test and on no patch, and misses the rest', () => {
    const path = join(folder, 'bakeoff-demo/.artifacts/external-bakeoff/report/summary.json');
    const { thrifty } = JSON.parse(readFileSync(path, 'utf8')).ladders;
    assertFields(thrifty, { rate: 0.6, escalated: 2, wrong_accepted: 2, unchecked: 0 });
  });

  const added = `candidates: [{key: careful, command: "touch '${folder}/paid'"}]`;
  write(folder, { 'bakeoff-demo/candidates.yaml': added });
  const result = JSON.parse((await demo(folder, '--json')).stdout);
  const second = states(result);

  for (const [key, expected] of Object.entries(VERDICTS)) {
    await t.test(`the cells of ${key} are ${expected.join(', ')}`, () => {
      const verdicts = ['b1', 'b2', 'b3', 'b4', 'b5'].map((bug) => second[`${bug} ${key}`]);
      assert.deepEqual(verdicts, expected);
    });
  }

  await t.test('it has a flagged patch, and a cause of its own for each failure', () => {
    const hasty = result.cells.filter(({ candidate }) => candidate === 'hasty');
    assert.deepEqual(
      hasty[0].flags.map(({ kind }) => kind),
      ['leftover'],
    );
    assert.deepEqual(
      hasty.map(({ cause }) => cause),
      [null, 'broke-tests', 'wrong-place', 'wrong-change', 'environment'],
    );
  });

  await t.test('it never approves a candidate that a person added', () => {
    assert.ok(!existsSync(join(folder, 'paid')));
  });
});
