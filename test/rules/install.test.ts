import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, FIX, nodeTest, states, TICKETS } from '../rig/bench.ts';
import { assertRebuilt } from '../rig/built-at-install.ts';
import { needs } from '../rig/cli.ts';
import { Repo } from '../rig/repo.ts';

const INSTALL =
  'mkdir -p node_modules/dep && echo "module.exports = 1" > node_modules/dep/index.js';

for (const sandbox of ['none', 'bubblewrap']) {
  const options = sandbox === 'none' ? {} : needs('bwrap');

  test(`an agent that damages a dependency (sandbox: ${sandbox})`, options, async (t) => {
    const bench = Bench.oracleOnly({ sandbox, project: { install: INSTALL } });
    bench.agent('vandal', 'echo "throw 1" > node_modules/dep/index.js; rm lib.js');
    bench.agent('next', `node -e "require('dep')" && ${FIX}`);
    const result = await bench.runAll();

    await t.test('the next agent gets an undamaged copy', () => {
      assert.deepEqual(states(result), { 'b1 vandal': 'failed', 'b1 next': 'solved' });
    });

    await t.test('the damage is listed as an ignored change', () => {
      assert.deepEqual(result.cells[0].ignored_changes, ['node_modules/dep/index.js']);
    });

    await t.test('the attempt records its isolation', () => {
      assert.equal(bench.attempt('next').isolation, sandbox);
    });
  });
}

/** Two bugs whose package.json files differ only in what does not affect an install. */
function benchOfReleases(install) {
  const repo = new Repo();
  const release = (version, value) => ({
    'package.json': JSON.stringify({ name: 'calc', version, scripts: { lint: version } }),
    'lib.js': `exports.value = ${value};\n`,
    'test/value.test.js': nodeTest([`is ${value}`, `lib.value === ${value}`]),
  });
  const [, ...fixes] = [1, 2, 3].map((number) => repo.commit(release(`${number}.0.0`, number)));
  const bugs = fixes.map((fix_sha, index) => ({
    id: `b${index}`,
    fix_sha,
    ticket: TICKETS.b1,
    oracle_from_fix: 'test',
  }));
  return new Bench({ repo, bugs, project: { install, suite: false } });
}

async function assertInstallFails(bench) {
  const { code, ran, bugs } = await bench.json('arm');
  assert.deepEqual([code, ran.install, bugs[0].reason], [1, 1, 'install-failed']);
  assert.match(bugs[0].detail, /"npm ci" exited with 1[\s\S]*Fix project\.install/);
}

test('installing for bugs of several releases', needs('npm'), async (t) => {
  const bench = benchOfReleases('npm ci');
  await t.test('a failed install says what to change', () => assertInstallFails(bench));
  await t.test('the next run tries it again', () => assertInstallFails(bench));

  await t.test('the bugs share one install', async () => {
    bench.project.install = 'npm install';
    const { code, ran } = await bench.json('arm');
    assert.deepEqual([code, ran.install, ran.arm], [0, 1, 2]);
  });
});

test('oracle.setup adds to what is installed', needs('bwrap'), async () => {
  const bench = Bench.oracleOnly({ sandbox: 'bubblewrap', project: { install: INSTALL } });
  const run = 'test -e added && test -e node_modules/dep && node test/add.test.js';
  bench.bugs[0].oracle = { setup: 'touch added', run };
  assert.equal((await bench.json('arm')).bugs[0].armed, true);
});

test('what an install builds is built again from the tree under test', needs('bwrap'), () =>
  assertRebuilt({
    files: { 'limit.js': 'const LIMIT = 5;\nexports.fits = (n) => n < LIMIT;\n' },
    source: 'limit.js',
    project: {
      runner: 'node-test',
      install: 'node --check limit.js && cp limit.js built.js',
      test_cmd: 'grep -q "= 5" built.js',
    },
  }),
);

test(
  'an installed file that a step edits in place is not taken for its output',
  needs('bwrap'),
  () =>
    assertRebuilt({
      files: { 'limit.js': 'const LIMIT = 5;\nexports.fits = (n) => n < LIMIT;\n' },
      source: 'limit.js',
      project: {
        runner: 'node-test',
        install:
          '$npm_config_offline || echo a > tool; node --check limit.js && cp limit.js built.js; sed -i s/a/b/ tool',
        test_cmd: 'grep -q b tool && grep -q "= 5" built.js',
      },
    }),
);
