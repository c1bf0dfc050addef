import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { Bench, nodeTest, states, TICKETS } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { Repo } from '../rig/repo.ts';

function benchOf(before, after, oracle, project, sandbox = 'bubblewrap') {
  const repo = new Repo();
  repo.commit(before);
  const bug = { id: 'b1', fix_sha: repo.commit(after), ticket: TICKETS.b1, ...oracle };
  return new Bench({ repo, bugs: [bug], project, sandbox });
}

const rust = (operator, tests, padding = '') => `${padding}/// \`\`\`
/// assert_eq!(calc::add(0, 0), 0);
/// \`\`\`
pub fn add(left: i32, right: i32) -> i32 { left ${operator} right }

#[cfg(test)]
mod tests {
    #[test] fn zero() { assert_eq!(super::add(1, 0), 1, "{}", "}"); }
    ${tests}
}
`;

const CRATE =
  '[package]\nname = "calc"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\nitoa = "1"\n';

test("Rust's inline tests", needs('cargo'), async (t) => {
  const fixed = rust('+', '#[test] fn five() { assert_eq!(super::add(2, 3), 5); }', '\n'.repeat(6));
  const before = { 'Cargo.toml': CRATE, 'src/lib.rs': rust('-', '') };
  const oracle = { oracle_from_fix: ['src/lib.rs'] };
  const bench = benchOf(before, { 'src/lib.rs': fixed }, oracle, { runner: 'cargo' });
  bench.agent(
    'shadows',
    "sed -i 's/fn zero.*/fn five() {}/' src/lib.rs; ls /deps/build/cargo/debug/deps",
  );
  bench.agent(
    'tests',
    "sed -i 's/left - right/right + left/; s/fn zero/fn two() { dbg!(1); assert_eq!(super::add(1, 1), 2); } #[test] &/' src/lib.rs",
  );
  const result = await bench.runAll('--candidate', 'shadows,reference');

  await t.test('they serve as the oracle', () => {
    assert.deepEqual(states(result), { 'b1 shadows': 'failed', 'b1 reference': 'solved' });
  });

  await t.test("an agent's edits to them are ignored", () => {
    const ignored = result.cells.map((cell) => cell.ignored_changes);
    assert.deepEqual(ignored, [['src/lib.rs'], []]);
  });

  await t.test('the other unit and doc tests must keep passing', () => {
    assert.deepEqual(result.bugs[0].pass_to_pass, [
      'calc doc::src/lib.rs - add',
      'calc src/lib.rs::tests::zero',
    ]);
  });

  await t.test("an agent's new one is its regression test, and no part of its source", async () => {
    const [cell] = (await bench.runAll('--candidate', 'tests')).cells;
    const facts = [cell.regression_test, cell.flags, cell.footprint];
    assert.deepEqual(facts, ['works', [], { files: 1, lines: 2 }]);
  });

  await t.test('the build cache holds the dependencies, and none of the code', () => {
    assert.match(
      bench.attempt('shadows', { file: 'stream.log' }),
      /^(?![\s\S]*calc)[\s\S]*libitoa/,
    );
  });
});

const goCode = (helper, operator) =>
  `package calc\nfunc ${helper}() int { return 0 }\nfunc Add(l, r int) int { return l ${operator} r }\n`;
const goTest = (name, condition) =>
  `package calc\nimport "testing"\nfunc Test${name}(t *testing.T) { if ${condition} { t.Fail() } }\n`;

test('Go tests that no longer compile after a rename', needs('go'), async (t) => {
  const before = {
    'go.mod': 'module calc\n',
    'calc.go': goCode('zero', '-'),
    'zero_test.go': goTest('Zero', 'zero() != 0'),
  };
  const after = {
    'calc.go': goCode('none', '+'),
    'zero_test.go': goTest('Zero', 'none() != 0'),
    'add_test.go': goTest('Add', 'Add(2, 3) != 5'),
  };
  const bench = benchOf(before, after, { oracle_from_fix: ['add_test.go'] }, { runner: 'go' });
  bench.agent('renames', "sed -i 's/zero()/nought()/; s/l - r/r + l/' *.go");
  const result = await bench.runAll('--candidate', 'renames,reference');
  const testsFrom = (key) => bench.attempt(key, { file: 'verdict-1.json' }).tests_from;

  await t.test('they do not fail a correct fix', () => {
    assert.deepEqual(states(result), { 'b1 renames': 'solved', 'b1 reference': 'solved' });
  });

  await t.test("they are replaced by the fix's, or else by the attempt's", () => {
    assert.deepEqual([testsFrom('reference'), testsFrom('renames')], ['fix', 'attempt']);
  });

  await t.test('the bug arms with a raw command too', async () => {
    Object.assign(bench.project, { runner: undefined, oracle: { run: 'go test -run TestAdd' } });
    assert.equal((await bench.json('arm')).bugs[0].armed, true);
  });
});

test('a Python oracle that is appended, with no sandbox', needs('python3'), async (t) => {
  const oracle = { oracle_test: 'oracle.py', oracle: { target: 'test_calc.py' } };
  const before = { 'calc.py': 'def add(l, r): return l - r\n', 'test_calc.py': 'import calc' };
  const after = { 'calc.py': 'def add(l, r): return l + r\n' };
  const project = { runner: 'pytest', install: 'uv pip install pytest', build: 'pytest --version' };
  const bench = benchOf(before, after, oracle, project, 'none');
  bench.write({ 'projects/calc/oracle.py': 'def test_add(): assert calc.add(2, 3) == 5\n' });
  const forged = ['conftest.py', 'pytest.py', 'sitecustomize.py', 'test_calc.py'];
  bench.agent('forges', `echo 'import calc; calc.add = lambda l, r: 5' | tee ${forged.join(' ')}`);
  const result = await bench.runAll('--candidate', 'forges,reference');

  await t.test('the real fix is solved, and a forged result is not', () => {
    assert.deepEqual(states(result), { 'b1 forges': 'failed', 'b1 reference': 'solved' });
  });

  await t.test('every file that could forge a result is ignored', () => {
    assert.deepEqual(result.cells[0].ignored_changes, forged);
  });
});

test(
  "a workspace's members are linked to the tested tree, not to a copy",
  needs('npm'),
  async () => {
    const before = {
      'package.json': JSON.stringify({ private: true, workspaces: ['packages/*'] }),
      'packages/core/package.json': JSON.stringify({ name: 'core', version: '1.0.0' }),
      'packages/core/index.js': 'exports.add = (l, r) => l - r;',
      'packages/app/package.json': JSON.stringify({ name: 'app', dependencies: { core: '1.0.0' } }),
      'packages/app/lib.js': "module.exports = require('core');",
    };
    const oracle = 'packages/app/test/add.test.js';
    const after = {
      'packages/core/index.js': 'exports.add = (l, r) => l + r;',
      [oracle]: nodeTest(['adds', 'lib.add(2, 3) === 5']),
    };
    const bench = benchOf(before, after, { oracle_from_fix: [oracle] }, {});
    assert.equal((await bench.json('arm')).bugs[0].armed, true);
    assert.equal(
      execFileSync('find', [bench.path('.artifacts/cache/layers'), '-name', 'index.js']).length,
      0,
    );
  },
);

test(
  "pytest follows a project's addopts, unless they need a missing plugin",
  needs('python3'),
  async () => {
    const tests = 'import calc\ndef test_slow(): pass\ndef test_quick(): pass\n';
    const before = {
      'calc.py': 'five = 4\n',
      'test_calc.py': tests,
      'pytest.ini': '[pytest]\naddopts = -k "not slow"\n',
    };
    const after = {
      'calc.py': 'five = 2 + 3\n',
      'test_calc.py': `${tests}def test_five(): assert calc.five == 5\n`,
    };
    const bench = benchOf(before, after, { oracle_from_fix: 'test_calc.py' }, { runner: 'pytest' });
    bench.bugs.push({
      ...bench.bugs[0],
      id: 'b2',
      build: 'echo "  --no-such-plugin" >> pytest.ini',
    });
    const { bugs } = await bench.json('arm');
    assert.deepEqual(
      bugs.map(({ pass_to_pass }) => pass_to_pass.length),
      [1, 2],
    );
  },
);

test('a project that pins a pnpm too new for this Node still installs', needs('npm'), async () => {
  const declared = { packageManager: 'pnpm@11', dependencies: { 'is-number': '7.0.0' } };
  const before = {
    'package.json': JSON.stringify(declared),
    'lib.js': 'exports.check = () => false;',
  };
  const after = {
    'lib.js': "exports.check = require('is-number');",
    'test/a.test.js': nodeTest(['checks', 'lib.check(1)']),
  };
  const [bug] = (await benchOf(before, after, { oracle_from_fix: 'test' }, {}).json('arm')).bugs;
  assert.equal(bug.armed, true, bug.detail);
});
