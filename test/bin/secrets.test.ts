import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { listFiles } from '../../adapters/system/folders.ts';
import { Bench, FIX, states } from '../rig/bench.ts';
import { until } from '../rig/cli.ts';

const KEY = 'sk-very-secret-value';

/** A right fix whose variable has this name. */
const fixUsing = (name) =>
  `echo 'const ${name} = 0; exports.add = (a, b) => a + b + ${name};' >> lib.js`;

function storedText(bench) {
  const paths = listFiles(bench.path('.artifacts'), (path) => /^(cache|private)$/.test(path));
  return paths.map((path) => path + readFileSync(bench.path(`.artifacts/${path}`))).join('\n');
}

test('secrets that agents leave', async (t) => {
  const bench = Bench.oracleOnly();
  const leaks = 'env | tee debug.env; echo "$MY_KEY" | base64 | tee "$MY_KEY.txt"';
  const prints = `echo "console.log('$MY_KEY')" >> lib.js`;
  const literals = { GH_PAT: 'very-secret-pat', DATABASE_URL: 'pg://me:very-secret-word@db/a' };
  bench.agent('leaks', `${leaks}; ${prints}`, { env: ['MY_KEY'] });
  bench.agent('literals', 'env | tee debug.env', { env: literals });
  bench.agent('placeholder', fixUsing('placeholder'), { env: { OPENAI_API_KEY: 'placeholder' } });
  bench.agent('altered', fixUsing('sesame_word'), { env: { MY_PASSWORD: 'sesame_word' } });
  bench.env = { MY_KEY: KEY, HTTPS_PROXY: 'http://me:very-secret-proxy@127.0.0.1:9' };
  const result = await bench.runAll();
  const [leaked, , placeholder, altered] = result.cells;

  await t.test('none is in an attempt, a verdict or a report', () => {
    assert.equal(leaked.quality, 'failed');
    assert.doesNotMatch(storedText(bench), new RegExp(`very-secret|${btoa(KEY).slice(0, 20)}`));
  });

  await t.test('a placeholder for a key is no secret', () => {
    assert.deepEqual([placeholder.quality, placeholder.patch_masked], ['solved', false]);
  });

  await t.test('a patch that masking would break is scored as written, and says so', () => {
    assert.deepEqual([altered.quality, altered.patch_masked], ['solved', true]);
  });

  await t.test('without the exact patch, its verdict stays', async () => {
    rmSync(bench.path('.artifacts/private'), { recursive: true });
    await bench.json('score', '--candidate', 'altered', '--again');
    assert.deepEqual(states(await bench.json('status')), states(result));
  });
});

test('a shell without the key recovers a drive that left it in a file', async () => {
  const bench = Bench.oracleOnly();
  const done = bench.path('done');
  bench.agent('mine', `${FIX}; env > debug.env; touch '${done}'; sleep 500`, { env: ['MY_KEY'] });
  bench.env = { MY_KEY: KEY };
  const { plan } = await bench.json('run');
  const running = bench.start('run', '--approve', plan.digest);
  await until(() => existsSync(done));
  running.child.kill('SIGKILL');
  await running.done;

  bench.env = {};
  assert.deepEqual(states(await bench.json('score', '--accept-interrupted')), {
    'b1 mine': 'solved',
  });
  assert.match(bench.attempt('mine', { file: 'patch.diff' }), /MY_KEY=\[masked\]/);
});
