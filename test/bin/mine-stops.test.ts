// mine does not go on with what cannot work.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, nodeTest } from '../rig/bench.ts';
import { Repo } from '../rig/repo.ts';

/** A history of fixes, oldest first. Those that are true need the variable SERVER. */
function history(needServer, project = {}) {
  const repo = new Repo();
  const library = (value) => `exports.value = ${value};\n`;
  const guard = "if (!process.env.SERVER) throw new Error('no server is set');\n";
  repo.commit({ 'package.json': '{}', 'lib.js': library(-1) });
  needServer.forEach((needsIt, index) => {
    const check = nodeTest([`is ${index}`, `lib.value === ${index}`]);
    const files = { 'lib.js': library(index), 'test/lib.test.js': (needsIt ? guard : '') + check };
    repo.commit(files, `Fix the value being other than ${index}`);
  });
  return new Bench({ repo, bugs: [], project: { suite: false, ...project } });
}

test('commit after commit fails in the same way', async (t) => {
  const bench = history(Array(8).fill(true));
  const { code, ok, tried, stopped, stderr } = await bench.json('mine', '--jobs', '1');

  await t.test('mine stops, with the cause and the key', () => {
    assert.deepEqual([code, ok, tried], [1, false, 6]);
    assert.equal(stopped.error, 'Error: no server is set');
    assert.match(stderr, /Stopped early.*no server is set\n.*\benv\b/);
  });

  await t.test('after an edit to the manifest, it tries those commits again', async () => {
    bench.project.env = { SERVER: 'here' };
    const again = await bench.json('mine', '--limit', '1');
    assert.deepEqual([again.code, again.armed], [0, 1]);
    assert.ok(stopped.commits.includes(again.commits[0].commit));
  });
});

test('old commits that fail after newer ones armed do not stop it', async () => {
  const bench = history([...Array(7).fill(true), false]);
  const { code, armed, tried, stopped } = await bench.json('mine', '--jobs', '1');
  assert.deepEqual([code, armed, tried, stopped], [0, 1, 8, undefined]);
});

test('a project with no known runner stops early', async () => {
  const repo = new Repo();
  for (let value = 0; value < 10; value += 1) {
    const files = {
      'lib/calc.lua': `VALUE = ${value}\n`,
      'spec/calc_spec.lua': `check ${value}\n`,
    };
    repo.commit(files, `Fix the value being other than ${value}`);
  }
  const bench = new Bench({ repo, bugs: [], project: { runner: undefined } });
  const { code, tried, stopped } = await bench.json('mine', '--jobs', '1');
  assert.deepEqual([code, tried, stopped.verdict], [1, 6, 'no-runner']);
  assert.match(stopped.remedy, /project\.runner/);
});

test('a C project with no CMake is not taken for the language of its one script', async () => {
  const repo = new Repo();
  repo.commit({
    'package.json': '{}',
    'lib.js': '',
    'test/tool.test.js': nodeTest(['runs', 'true']),
  });
  for (let value = 0; value < 10; value += 1) {
    const files = {
      'calc.c': `int value = ${value};\n`,
      [`test/calc${value}.c`]: `check(${value});\n`,
    };
    repo.commit(files, `Fix the value being other than ${value}`);
  }
  const bench = new Bench({ repo, bugs: [], project: { suite: false } });
  const { code, tried, stopped } = await bench.json('mine', '--jobs', '1');
  assert.deepEqual([code, tried, stopped?.verdict], [1, 6, 'no-runner']);
  const { warnings } = await bench.json('init', repo.folder, '--project', 'again');
  assert.match(warnings.join(), /no runner for 10 of 11 test files/);
});

test("an install of the user's own that fails is tried once", async () => {
  const bench = history([false], { install: 'echo "usage: fetch FILE"; exit 2' });
  const declared = JSON.stringify({ dependencies: { ms: '2' } });
  const check = nodeTest(['is 5', 'lib.value === 5']);
  bench.repo.commit({ 'package.json': declared });
  const fix = bench.repo.commit({ 'lib.js': 'exports.value = 5;\n', 'test/lib.test.js': check });
  const { commits } = await bench.json('mine', '--commit', fix);
  assert.equal(commits[0].verdict, 'install-failed');
  assert.doesNotMatch(commits[0].detail, /Then, with/);
});
