// Selecting by id, compile failures and workspaces, with the real pytest, go and cargo.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needs } from '../rig/cli.ts';
import { assertExecuted, executed, Project } from '../rig/runner-project.ts';

const PYTHON = `import pytest
@pytest.mark.parametrize("text", ["a::b [1]", "it's $HOME", "é", "other"])
def test_text(text): pass
class TestGroup:
    def test_one(self): pass
    def test_one_more(self): pass
`;

test('pytest', needs('python3'), async (t) => {
  const files = { 'tests/pytest.ini': '', 'tests/test_a.py': PYTHON };
  const project = new Project('pytest', files, { bins: ['.venv/bin'] });
  await project.install('python3 -m venv .venv && .venv/bin/pip install --quiet pytest');
  const unloadable = { 'tests/test_b.py': 'import nothing_like_it' };
  const names = ['test_text[a::b [1]]', "test_text[it's $HOME]", 'test_text[\\xe9]'];
  const ids = [...names, 'TestGroup::test_one'].map((name) => `tests/test_a.py::${name}`);

  await t.test('only the tests with the given ids run', async () => {
    assertExecuted(await project.run({ ids, match: 'other' }), ids);
  });

  await t.test('files that the ids do not name are not imported', async () => {
    assert.equal((await project.runWith(unloadable, { ids })).broken, false);
  });

  await t.test('a file that does not load is named', async () => {
    assert.deepEqual((await project.runWith(unloadable)).unloaded, ['tests/test_b.py']);
  });
});

const goTests = (body) => `package calc\nimport "testing"\n${body}\n`;
const GO = goTests(`func TestOne(t *testing.T) {}
func TestOneMore(t *testing.T) {}
func TestTable(t *testing.T) {
  for _, name := range []string{"a (1+1) [x|y", "it's/$HOME", "twin", "twin", "other"} {
    t.Run(name, func(t *testing.T) {})
  }
}`);

test('go', needs('go'), async (t) => {
  const project = new Project('go', {
    'go.mod': 'module calc\n',
    'a/a_test.go': GO,
    'b/b_test.go': goTests('func TestOne(t *testing.T) {}'),
  });
  const withBody = (body) =>
    project.runWith({ 'b/b_test.go': goTests(`func TestOne(t *testing.T) { ${body} }`) });

  await t.test('only the tests with the given ids run', async () => {
    const subtests = ['a_(1+1)_[x|y', "it's/$HOME", 'twin#01'].map((name) => `TestTable/${name}`);
    const ids = ['TestOne', ...subtests].map((name) => `calc/a::${name}`);
    assertExecuted(await project.run({ ids }), [...ids, 'calc/a::TestTable']);
  });

  const uncompiled = await withBody('missing()');
  await testUncompiled(t, uncompiled, { name: 'calc/b', otherTest: 'calc/a::TestOne' });

  await t.test('a test cannot print that the build failed', async () => {
    const lines = 'FAIL\tcalc/b [build failed]\n{"Action":"build-fail"}';
    assert.equal((await withBody(`println(\`${lines}\`); t.Fail()`)).compileFailed, false);
  });

  await t.test('a package that crashes is named', async () => {
    assert.deepEqual((await withBody('panic(1)')).unloaded, ['calc/b']);
  });
});

const crate = (name) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;
const documented = (name) => `/// \`\`\`\n/// assert!(true);\n/// \`\`\`\npub fn ${name}() {}\n`;
const RUST = `${documented('add')}${documented('take')}
#[cfg(test)] mod tests { #[test] fn one() {} #[test] fn one_more() {} }`;

test('cargo', needs('cargo'), async (t) => {
  const project = new Project('cargo', {
    'Cargo.toml': '[workspace]\nmembers = ["a", "b"]\nresolver = "2"\n',
    'a/Cargo.toml': crate('a'),
    'a/src/lib.rs': RUST,
    'a/tests/from-outside.rs': '#[test] fn two() {} #[test] fn two_more() {}',
    'b/Cargo.toml': crate('b'),
    'b/src/lib.rs': '#[test] fn three() {}',
  });
  const outside = 'from_outside tests/from-outside.rs::two';
  const withBody = (body) => project.runWith({ 'a/src/lib.rs': `#[test] fn one() { ${body} }` });
  const otherTest = 'b src/lib.rs::three';

  await t.test('only the tests with the given ids run', async () => {
    const ids = ['a src/lib.rs::tests::one', outside, 'a doc::a/src/lib.rs - add'];
    assertExecuted(await project.run({ ids }), ids);
  });

  await t.test('ids narrow a run of some files', async () => {
    const files = ['a/tests/from-outside.rs'];
    assertExecuted(await project.run({ files, ids: [outside] }), [outside]);
  });

  await testUncompiled(t, await withBody('missing()'), { name: 'a', otherTest });

  const failed = await withBody('panic!("\\nerror: could not compile `a`")');
  await t.test('a test cannot print that the build failed', () => {
    assert.equal(failed.compileFailed, false);
  });

  await t.test('the other members run after a test has failed', () => {
    assert.ok(executed(failed).includes(otherTest));
  });

  await t.test('a target that crashes is named', async () => {
    assert.deepEqual((await withBody('std::process::abort()')).unloaded, ['a src/lib.rs']);
  });
});

async function testUncompiled(t, report, { name, otherTest }) {
  await t.test('code that does not compile is reported', () => {
    assert.equal(report.compileFailed, true);
  });

  await t.test('what does not compile is named', () => assert.deepEqual(report.unloaded, [name]));

  await t.test('what does compile still runs', () => {
    assert.ok(executed(report).includes(otherTest), report.log);
  });
}
