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

test(
  "Rust's inline tests are the oracle and are protected; the build cache holds none of the code",
  needs('cargo'),
  async () => {
    const manifest = '[package]\nname = "calc"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\nitoa = "1"\n';
    const fixed = rust('+', '#[test] fn five() { assert_eq!(super::add(2, 3), 5); }', '\n'.repeat(6));
    const oracle = { oracle_from_fix: ['src/lib.rs'] };
    const bench = benchOf({ 'Cargo.toml': manifest, 'src/lib.rs': rust('-', '') }, { 'src/lib.rs': fixed }, oracle, {
      runner: 'cargo',
    });
    bench.agent('shadows', "sed -i 's/fn zero.*/fn five() {}/' src/lib.rs; ls /deps/build/cargo/debug/deps");
    const result = await bench.approve('--candidate', 'shadows,reference');
    assert.deepEqual(states(result), { 'b1 shadows': 'failed', 'b1 reference': 'solved' });
    assert.deepEqual(
      result.cells.map((cell) => cell.ignored_changes),
      [['src/lib.rs'], []],
    );
    assert.deepEqual(result.bugs[0].pass_to_pass, ['calc doc::src/lib.rs - add', 'calc src/lib.rs::tests::zero']);
    assert.match(bench.attempt('shadows', { file: 'stream.log' }), /^(?![\s\S]*calc)[\s\S]*libitoa/);
  },
);

test("Go tests that no longer compile are replaced by the fix's, then by the attempt's", needs('go'), async () => {
  const code = (helper, operator) =>
    `package calc\nfunc ${helper}() int { return 0 }\nfunc Add(l, r int) int { return l ${operator} r }\n`;
  const check = (name, condition) =>
    `package calc\nimport "testing"\nfunc Test${name}(t *testing.T) { if ${condition} { t.Fail() } }\n`;
  const bench = benchOf(
    { 'go.mod': 'module calc\n', 'calc.go': code('zero', '-'), 'zero_test.go': check('Zero', 'zero() != 0') },
    {
      'calc.go': code('none', '+'),
      'zero_test.go': check('Zero', 'none() != 0'),
      'add_test.go': check('Add', 'Add(2, 3) != 5'),
    },
    { oracle_from_fix: ['add_test.go'] },
    { runner: 'go' },
  );
  bench.agent('renames', "sed -i 's/zero()/nought()/; s/l - r/r + l/' *.go");
  const result = await bench.approve('--candidate', 'renames,reference');
  assert.deepEqual(states(result), { 'b1 renames': 'solved', 'b1 reference': 'solved' });
  const used = ['renames', 'reference'].map((key) => bench.attempt(key, { file: 'verdict-1.json' }).tests_from);
  assert.deepEqual(used, ['attempt', 'fix']);

  Object.assign(bench.project, { runner: undefined, oracle: { run: 'go test -run TestAdd' } });
  assert.equal((await bench.json('arm')).bugs[0].armed, true, 'with a raw command too');
});

test(
  'a Python oracle is appended as it is, with no sandbox, and no new file can forge its result',
  needs('python3'),
  async () => {
    const oracle = { oracle_test: 'oracle.py', oracle: { target: 'test_calc.py' } };
    const before = { 'calc.py': 'def add(l, r): return l - r\n', 'test_calc.py': 'import calc' };
    const project = { runner: 'pytest', install: 'uv pip install pytest', build: 'pytest --version' };
    const bench = benchOf(before, { 'calc.py': 'def add(l, r): return l + r\n' }, oracle, project, 'none');
    bench.write({ 'projects/calc/oracle.py': 'def test_add(): assert calc.add(2, 3) == 5\n' });
    bench.agent(
      'forges',
      "echo 'import calc; calc.add = lambda l, r: 5' | tee conftest.py sitecustomize.py pytest.py test_calc.py",
    );
    const result = await bench.approve('--candidate', 'forges,reference');
    assert.deepEqual(states(result), { 'b1 forges': 'failed', 'b1 reference': 'solved' });
    assert.deepEqual(result.cells[0].ignored_changes, ['conftest.py', 'pytest.py', 'sitecustomize.py', 'test_calc.py']);
  },
);

test("a workspace's members are linked to the tested tree, not to a copy", needs('npm'), async () => {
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
  assert.equal(execFileSync('find', [bench.path('.artifacts/cache/layers'), '-name', 'index.js']).length, 0);
});

test("pytest follows a project's addopts, unless they need a missing plugin", needs('python3'), async () => {
  const tests = 'import calc\ndef test_slow(): pass\ndef test_quick(): pass\n';
  const before = {
    'calc.py': 'five = 4\n',
    'test_calc.py': tests,
    'pytest.ini': '[pytest]\naddopts = -k "not slow"\n',
  };
  const after = { 'calc.py': 'five = 2 + 3\n', 'test_calc.py': `${tests}def test_five(): assert calc.five == 5\n` };
  const bench = benchOf(before, after, { oracle_from_fix: 'test_calc.py' }, { runner: 'pytest' });
  bench.bugs.push({ ...bench.bugs[0], id: 'b2', build: 'echo "  --no-such-plugin" >> pytest.ini' });
  const { bugs } = await bench.json('arm');
  assert.deepEqual(
    bugs.map(({ pass_to_pass }) => pass_to_pass.length),
    [1, 2],
  );
});

test('a project that pins a pnpm too new for this Node still installs', needs('npm'), async () => {
  const declared = { packageManager: 'pnpm@11', dependencies: { 'is-number': '7.0.0' } };
  const before = { 'package.json': JSON.stringify(declared), 'lib.js': 'exports.check = () => false;' };
  const after = {
    'lib.js': "exports.check = require('is-number');",
    'test/a.test.js': nodeTest(['checks', 'lib.check(1)']),
  };
  const [bug] = (await benchOf(before, after, { oracle_from_fix: 'test' }, {}).json('arm')).bugs;
  assert.equal(bug.armed, true, bug.detail);
});
