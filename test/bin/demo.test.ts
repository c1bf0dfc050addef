import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { states } from '../rig/bench.ts';
import { bakeoff, NODE_ONLY_PATH } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

const VERDICTS = {
  careful: ['solved', 'solved', 'solved'],
  hasty: ['solved', 'partial', 'failed'],
  offline: ['pending', 'pending', 'pending'],
  reference: ['solved', 'solved', 'solved'],
  noop: ['failed', 'failed', 'failed'],
};

function demo(folder, ...flags) {
  const env = { PATH: NODE_ONLY_PATH };
  return bakeoff(folder, ['demo', '--sandbox', 'none', ...flags], { env });
}

test('the demo, with no sandbox', async (t) => {
  const folder = scratch();
  write(folder, { 'notes.txt': 'mine' });

  await t.test('it succeeds, and says where its report is', async () => {
    const { code, text, stdout } = await demo(folder);
    assert.equal(code, 0, text);
    assert.ok(existsSync(join(folder, stdout.match(/Report: (\S+)/)[1])));
  });

  const added = `candidates: [{key: careful, command: "touch '${folder}/paid'"}]`;
  write(folder, { 'bakeoff-demo/candidates.yaml': added });
  const second = states(JSON.parse((await demo(folder, '--json')).stdout));

  for (const [key, expected] of Object.entries(VERDICTS)) {
    await t.test(`the cells of ${key} are ${expected.join(', ')}`, () => {
      const verdicts = ['b1', 'b2', 'b3'].map((bug) => second[`${bug} ${key}`]);
      assert.deepEqual(verdicts, expected);
    });
  }

  await t.test('it never approves a candidate that a person added', () => {
    assert.ok(!existsSync(join(folder, 'paid')));
  });
});
