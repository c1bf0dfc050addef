import assert from 'node:assert/strict';
import { test } from 'node:test';
import { quote } from '../../adapters/text/shell.ts';
import { Bench, FIX, nodeTest, OUT, states } from '../rig/bench.ts';

const OWN_TEST = `printf %s ${quote(nodeTest(['mine', 'lib.add(1, 1) === 3']))} > test/my.test.js`;
const OLD_FAILURE = { 'test/old.test.js': nodeTest(['never passed', 'false']) };

async function climb(bench, keys) {
  bench.agent('top');
  bench.ladders = Object.fromEntries(keys.map((key) => [`from-${key}`, [key, 'top']]));
  const verdicts = states(await bench.runAll('--drive-jobs', '2'));
  const { ladders } = bench.readJson(`${OUT}/report/summary.json`);
  return keys.map((key) => {
    const { escalated, unchecked } = ladders[`from-${key}`];
    assert.equal(unchecked, 0);
    return `${verdicts[`b1 ${key}`]} ${escalated ? 'goes up' : 'stays'}`;
  });
}

test('a ladder goes up on what a team could see, whatever the verdict', async () => {
  const bench = Bench.calc({ files: OLD_FAILURE })
    .agent('quiet', "echo '// tried' >> lib.js")
    .agent('breaks', `echo "exports.name = () => 'other';" >> lib.js`)
    .agent('own', `${FIX}; ${OWN_TEST}`);
  assert.deepEqual(await climb(bench, ['quiet', 'breaks', 'own']), [
    'failed stays',
    'failed goes up',
    'solved goes up',
  ]);
  assert.equal(bench.attempt('breaks', { file: 'check-1.json' }).sign, 'broke-tests');
  assert.equal(bench.attempt('own', { file: 'check-1.json' }).sign, 'own-test-failed');
  assert.throws(() => bench.attempt('top', { file: 'check-1.json' }), /ENOENT/);
});

test('with no suite, the build is still tried, and the other tests are not', async () => {
  const bench = Bench.oracleOnly({ project: { build: 'test ! -e unbuildable.js' } })
    .agent('breaks', `echo "exports.name = () => 'other';" >> lib.js`)
    .agent('unbuilt', 'echo 1 > unbuildable.js');
  assert.deepEqual(await climb(bench, ['breaks', 'unbuilt']), ['failed stays', 'failed goes up']);
});
