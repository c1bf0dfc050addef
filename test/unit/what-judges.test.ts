import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { parseSource, settingsFileFor } from '../../adapters/ecosystems/index.ts';
import { Repository } from '../../adapters/git/repository.ts';
import { inlineTestTexts, withInlineTestsOf } from '../../adapters/syntax/inline-tests.ts';
import { findRenames, withRenames } from '../../domain/judge/files/renames.ts';
import { FileRoles } from '../../domain/judge/files/roles.ts';
import { findOtherMembers } from '../../domain/judge/members.ts';
import { projectOf } from '../rig/project.ts';
import { Repo } from '../rig/repo.ts';

const SETTINGS = { cwd: '.', protect: [], runnerArgs: '--require boot/env' };

function commitAll(files) {
  const repo = new Repo();
  return { tree: repo.commit(files), repository: new Repository(join(repo.folder, '.git')) };
}

const PACKAGE = {
  main: 'src/index.js',
  exports: { './testing': './src/testing.js', './kit': './dist/test-kit.js' },
  bin: 'bin/tool',
  scripts: { seed: 'node scripts/test-data.js', ci: 'node src/format.test.js' },
};

/** [its role, its text] */
const FILES = {
  'package.json': ['source', JSON.stringify(PACKAGE)],
  'src/testing.js': ['source', "import 'node:test'"],
  'src/test-kit.ts': ['source', ''],
  'scripts/test-data.js': ['source', ''],
  'bin/tool': ['source', ''],
  'src/index.js': ['source', "require('./test-sign'); require('./table.json'); read('views')"],
  'src/test-sign.js': ['source', ''],
  'src/table.json': ['source', '{}'],
  'src/views/page.html': ['source', ''],
  'src/format.js': ['source', "require('assert')"],
  'src/test-unloaded.js': ['judge', ''],
  'test/format.test.js': [
    'judge',
    `import '../src/format.js'; import '../test-utils'; import '@/checks/chai.js';
     import '../tools/verify.js'; import '../support/same.js'; require('../src/table.json');
     read('../cases/one.txt'); read(join(root, 'expected')); read('views');
     import '../src/testing.js'; run('bin/tool'); read('../src/fixtures');`,
  ],
  'test-utils/index.js': ['judge', "require('../tools/deep')"],
  'checks/chai.js': ['judge', "import 'chai'"],
  'support/same.js': ['judge', "import 'node:assert'"],
  'tools/verify.js': ['source', ''],
  'tools/deep.js': ['source', ''],
  'bench/speed.js': ['source', "require('../test-utils')"],
  'boot/env.js': ['judge', ''],
  'src/format.test.js': ['judge', ''],
  'src/fixtures/one.txt': ['judge', ''],
  'cases/one.txt': ['source', ''],
  'cases/unnamed.txt': ['source', ''],
  'expected/out.txt': ['source', ''],
  'py/pkg/__init__.py': ['source', 'from . import testing'],
  'py/pkg/testing.py': ['source', 'import pytest'],
  'py/pkg/_checks.py': ['judge', 'import pytest'],
  'py/pkg/test_kit/client.py': ['source', 'import pytest'],
  'py/plugins/mine.py': ['judge', 'import pytest'],
  'py/conftest.py': ['judge', 'pytest_plugins = ["plugins.mine"]'],
  'py/main.py': ['source', 'import pkg'],
  'py/test_pkg.py': ['judge', 'from pkg._checks import same; import pkg.test_kit.client'],
  'go/calc.go': ['source', 'package calc\nfunc Add() {}'],
  'go/same.go': ['judge', 'package calc\nimport "testing"\nfunc same(t *testing.T) {}'],
  'go/internal/testutil/eq.go': ['judge', 'package testutil\nfunc Eq() {}'],
  'go/testkit/new.go': ['source', 'package testkit\nfunc New() {}'],
  'go/calc_test.go': [
    'judge',
    'package calc\nimport ("x/internal/testutil"; "x/testkit")\nfunc TestA() { testkit.New(); testutil.Eq(Add()); same() }',
  ],
  'rs/src/lib.rs': [
    'source',
    'mod parse; pub use parse::*; pub mod testing;\n#[cfg(test)] mod testutil;',
  ],
  'rs/src/testing.rs': ['source', ''],
  'rs/tests/a.rs': ['judge', 'use calc::testing;'],
  'rs/src/parse.rs': ['source', ''],
  'rs/src/testutil.rs': ['judge', ''],
  'rs/src/snapshots/a__tests__b.snap': ['judge', ''],
  'j/src/main/java/a/Checks.java': ['judge', 'import org.junit.Assert; class Checks {}'],
  'j/src/main/java/a/Kit.java': ['source', 'import org.junit.Assert; public class Kit {}'],
  'j/src/main/java/a/test/Sign.java': ['source', 'class Sign {}'],
  'j/src/main/java/a/App.java': ['source', 'class App { Sign sign; }'],
  'j/src/test/java/a/AppTest.java': ['judge', 'class AppTest { Checks c; Kit k; App a; }'],
};

describe('the role of a file', () => {
  let roles;
  before(async () => {
    const texts = Object.entries(FILES).map(([path, [, text]]) => [path, text]);
    const { repository, tree } = commitAll(Object.fromEntries(texts));
    roles = await FileRoles.open(repository, SETTINGS, { baseline: tree, fix: tree });
  });
  for (const [path, [role]] of Object.entries(FILES)) {
    test(`${path} is ${role}`, async () =>
      assert.equal(await roles.judges(path), role === 'judge'));
  }

  test('source that only tests load is told from the rest', async () => {
    const paths = [
      'tools/verify.js',
      'src/table.json',
      'src/format.js',
      'cases/one.txt',
      'bin/tool',
    ];
    assert.deepEqual(await roles.findTestSupport(paths), ['tools/verify.js', 'cases/one.txt']);
  });
});

describe('test settings', () => {
  const restore = (path, text, donor) => settingsFileFor(path).withSettingsOf(text, donor);

  test("package.json keeps an attempt's imports, and not its runner's settings", async () => {
    const own = {
      name: 'chai',
      imports: { '#sum': './sum.js' },
      jest: {},
      scripts: { test: 'true' },
    };
    const donor = { name: 'calc', scripts: { test: 'ava' } };
    const restored = await restore('package.json', JSON.stringify(own), JSON.stringify(donor));
    assert.deepEqual(JSON.parse(restored), { ...donor, imports: own.imports });
  });

  test('pyproject.toml keeps its version, and loses its addopts', async () => {
    const own = '[project]\nversion = "2"\n[tool.pytest.ini_options]\naddopts = "-p plug"\n';
    const restored = await restore('pyproject.toml', own, '[project]\nversion = "1"\n');
    assert.match(restored, /version = "2"/);
    assert.doesNotMatch(restored, /plug/);
  });

  test('a file whose settings agree is left byte for byte', async () => {
    const own = '# mine\n[project]\nversion="2"\n[tool.pytest]\nx = 1\n';
    assert.equal(await restore('pyproject.toml', own, '[tool.pytest]\nx=1'), own);
  });

  test("setup.cfg gets the donor's pytest section", async () => {
    const restored = await restore('setup.cfg', '[tool:pytest]\naddopts = -p x\n[a]\nb = 1\n', '');
    assert.equal(restored.trim(), '[a]\nb = 1');
  });

  test('Cargo.toml loses a test target with no harness', async () => {
    const own = '[features]\nnew = []\n[[test]]\nname = "a"\nharness = false\n';
    assert.doesNotMatch(await restore('Cargo.toml', own, ''), /harness/);
  });

  const pom = (inner) => `<project><release>17</release>${inner}</project>`;
  const surefire = (inner) =>
    `<plugin><artifactId>maven-surefire-plugin</artifactId>${inner}</plugin>`;
  for (const [path, forged, donor, restored] of [
    ['pom.xml', pom('<skipTests/><argLine>-Da</argLine>'), '<project/>', pom('')],
    ['pom.xml', pom(surefire('<skip/>')), surefire(''), pom(surefire(''))],
    ['pom.xml', pom(''), surefire(''), undefined],
    ['go.mod', 'go 1.22\nreplace b => ./fake', 'go 1.21', 'go 1.22\n'],
    ['vite.config.ts', 'x({ test: { test: 1 }, base: 1 })', 'x({})', 'x({  base: 1 })'],
    ['vite.config.ts', 'x({ base: 1, test: 2 })', 'x({ test: 1 })', 'x({ base: 1, test: 1, })'],
  ]) {
    test(`of ${forged} only the test settings are put back`, async () => {
      assert.equal(await restore(path, forged, donor), restored);
    });
  }

  test('tsconfig.json keeps its language level and aliases, but none for a test library', async () => {
    const options = { lib: ['es2021'], paths: { '@/*': ['src/*'] } };
    const own = { compilerOptions: { ...options, paths: { ...options.paths, chai: ['fake'] } } };
    const restored = await restore('tsconfig.json', JSON.stringify(own), '// None.\n{}');
    assert.deepEqual(JSON.parse(restored), { compilerOptions: options });
  });
});

describe("Rust's inline tests", () => {
  const parse = (text) => parseSource('lib.rs', text);

  test('they are found at any depth, and not in comments, strings or other conditions', async () => {
    const source = await parse(`/* a /* #[test] */ { */ const A: &str = "é #[test] fn no() {}";
      #[cfg(not(test))] fn live() {}
      #[cfg(any(test, feature = "x"))] fn shared<'a>() {}
      mod inner { #[cfg(all(unix, test))] mod tests { } }
      impl A { #[tokio::test(flavor = "x")] async fn b() {} }`);
    assert.deepEqual(inlineTestTexts(source), [
      '#[cfg(all(unix, test))] mod tests { }',
      '#[tokio::test(flavor = "x")] async fn b() {}',
    ]);
  });

  test('each is put back in its own block', async () => {
    const source = await parse('mod a { fn new() {} }\n#[test] fn forged() {}');
    const donor = await parse('mod a { fn old() {} #[test] fn t() {} }');
    assert.equal(withInlineTestsOf(source, donor), 'mod a { fn new() {} \n#[test] fn t() {}\n}\n');
  });
});

describe('a rename', () => {
  async function follow(path, [before, after], tests, ownTests = '') {
    const parse = (text) => parseSource(path, text);
    const renames = findRenames({
      before: [await parse(before)],
      after: [await parse(after)],
      ownTests,
    });
    return withRenames(await parse(tests), renames, { onlyInlineTests: false, ownTests });
  }
  const renamed = (text) => [text, text.replaceAll('zero', 'none')];

  for (const [path, source, use] of [
    ['a.py', 'def _zero(): return 0', 'from a import _zero\nassert _zero() == 0'],
    ['a.js', 'exports._zero = () => 0;', "const { _zero } = require('./a'); _zero();"],
    ['a.go', 'package a\nfunc zero() int { return 0 }', 'package a\nfunc TestA() { zero() }'],
    ['a.rs', 'fn zero() -> i32 { 0 }', 'fn t() { assert_eq!(zero(), 0); }'],
    ['A.java', 'class A { int zero() { return 0; } }', 'class T { void t() { a.zero(); } }'],
  ]) {
    test(`of a private name is followed in ${path}`, async () => {
      assert.equal(await follow(path, renamed(source), use), renamed(use)[1]);
    });
  }

  test("of a public name is followed only if the patch's tests follow it", async () => {
    const source = renamed('def zero(): return 0');
    const results = [
      await follow('a.py', source, 'zero()'),
      await follow('a.py', source, 'zero()', 'none()'),
    ];
    assert.deepEqual(results, ['zero()', 'none()']);
  });

  test('is told from a new function beside it', async () => {
    const after = 'def _other(x): return x + x\ndef _none(a, b): return a * b - a';
    const source = ['def _zero(a, b): return a * b - a', after];
    assert.equal(await follow('a.py', source, '_zero()'), '_none()');
  });

  test('of an overloaded method is not taken over by another new one', async () => {
    const overloads = (name) => `int ${name}() { return 0; } int ${name}(int a) { return a; }`;
    const source = [
      `class A { ${overloads('zero')} }`,
      `class A { ${overloads('none')} void main() {} }`,
    ];
    assert.equal(
      await follow('A.java', source, 'class T { int t = zero(); }'),
      'class T { int t = none(); }',
    );
  });

  test("changes a string only as the patch's tests do", async () => {
    const tests = 'patch("a._zero"); say("b._zero")';
    const followed = await follow('a.py', renamed('def _zero(): pass'), tests, 'patch("a._none")');
    assert.equal(followed, 'patch("a._none"); say("b._zero")');
  });

  test('never reaches an assertion of the same name', async () => {
    const source = ['function equal() {}', 'function ok() {}'];
    assert.equal(await follow('a.js', source, 'assert.equal(1, 2)', 'ok'), 'assert.equal(1, 2)');
  });

  test('is not seen where one call takes the place of another', async () => {
    assert.equal(await follow('a.py', ['x._zero()', 'x._none()'], '_zero()'), '_zero()');
  });
});

describe("the other members of a bug's workspace", () => {
  async function membersOf(files, settings) {
    const { project, head } = await projectOf(files);
    const bug = { project, settings: { ...project.settings, ...settings } };
    const members = await findOtherMembers(bug, head);
    return members.map(({ cwd, runner }) => `${cwd} ${runner}`);
  }
  const npm = {
    'packages/a/package.json': '{"scripts": {"test": "mocha"}}',
    'packages/b/package.json': '{"scripts": {"test": "ava"}}',
    'examples/c/package.json': '{"scripts": {"test": "ava"}}',
    ...Object.fromEntries(
      ['packages/a', 'packages/b', 'examples/c'].map((at) => [`${at}/test/a.js`, '']),
    ),
  };

  for (const [manager, root] of Object.entries({
    npm: { 'package.json': '{"workspaces": ["packages/*"]}' },
    pnpm: { 'pnpm-workspace.yaml': "packages: ['*/*', '!examples/*']" },
  })) {
    test(`in ${manager}'s, each has its own runner`, async () => {
      const settings = { runner: 'mocha', cwd: 'packages/a' };
      assert.deepEqual(await membersOf({ ...npm, ...root }, settings), ['packages/b ava']);
    });
  }

  test("in uv's", async () => {
    const files = {
      'pyproject.toml': '[tool.uv.workspace]\nmembers = ["p/*"]',
      'p/a/pyproject.toml': '',
      'p/b/pyproject.toml': '',
      'p/b/test_b.py': '',
    };
    assert.deepEqual(await membersOf(files, { runner: 'pytest', cwd: 'p/a' }), ['p/b pytest']);
  });

  test('in Go, a module that replaces this one by its folder', async () => {
    const files = { 'go.mod': 'module a', 'sdk/go.mod': 'replace a => ../', 'sdk/a_test.go': '' };
    assert.deepEqual(await membersOf(files, { runner: 'go' }), ['sdk go']);
  });
});
