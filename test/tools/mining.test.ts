import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bakeoff, needs } from '../rig/cli.ts';
import { Repo, scratch } from '../rig/repo.ts';

/** Runs `init` on a repository, and gives a function that mines it. */
async function minerOf(repo) {
  const folder = scratch();
  await bakeoff(folder, ['init', repo.folder]);
  return async (...args) => JSON.parse((await bakeoff(folder, ['mine', '--json', ...args])).stdout);
}

const CRATE = { 'Cargo.toml': '[package]\nname = "calc"\nversion = "1.0.0"\nedition = "2021"\n' };
const FIVE = '#[cfg(test)]\nmod tests {\n#[test] fn five() { assert_eq!(super::five(), 5); }\n}\n';
const five = (value) => `pub fn five() -> i32 { ${value} }\n`;

test('a Rust commit that changes no test', needs('cargo'), async (t) => {
  const repo = new Repo();
  repo.commit({ ...CRATE, 'src/lib.rs': five(3) });
  const untested = repo.commit({ 'src/lib.rs': five(4) }, 'Fix five being three');
  repo.commit({ 'src/lib.rs': five(5) + FIVE }, 'Fix five being four');
  const mine = await minerOf(repo);
  const counts = ({ leads, tried, rejected }) => [leads, tried, rejected];

  await t.test('it is neither counted nor tried', async () => {
    assert.deepEqual(counts(await mine()), [1, 1, {}]);
  });

  await t.test('mining again does not count or try it either', async () => {
    assert.deepEqual(counts(await mine()), [1, 0, {}]);
  });

  await t.test('asked for by --commit, it is rejected for having no tests', async () => {
    assert.deepEqual(counts(await mine('--commit', untested)), [1, 1, { 'no-tests': 1 }]);
  });
});

test(
  'a crate that denies warnings arms, though a newer compiler warns of it',
  needs('cargo'),
  async () => {
    const repo = new Repo();
    const strict = '#![deny(warnings)]\nfn unused() {}\n';
    repo.commit({ ...CRATE, 'src/lib.rs': strict + five(4) });
    repo.commit({ 'src/lib.rs': strict + five(5) + FIVE }, 'Fix five being four');
    const mine = await minerOf(repo);
    assert.equal((await mine()).armed, 1);
  },
);

test('Go from before modules keeps the name that it had then', needs('go'), async () => {
  const repo = new Repo();
  const calc = (value) => ({ 'calc.go': `package calc\n\nconst Five = ${value}\n` });
  const twice = 'package twice\n\nimport "old.example/calc"\n\nconst Ten = 2 * calc.Five\n';
  const check = 'func TestTen(t *testing.T) { if Ten != 10 { t.Fail() } }';
  repo.commit({ ...calc(4), 'twice/twice.go': twice });
  const tests = { 'twice/twice_test.go': `package twice\n\nimport "testing"\n\n${check}\n` };
  repo.commit({ ...calc(5), ...tests }, 'Fix five being four');
  repo.commit({
    'go.mod': 'module new.example/calc/v5\n\ngo 1.16\n',
    'twice/twice.go': twice.replace('old.example/calc', 'new.example/calc/v5'),
  });
  const mine = await minerOf(repo);
  assert.equal((await mine()).armed, 1);
});
