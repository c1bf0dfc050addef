// The part of a test that a ticket may show. In each case, "!!" marks the line that failed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { syntaxFor } from '../../adapters/ecosystems/index.ts';
import { excerptFailure } from '../../adapters/syntax/excerpt-test.ts';
import { TestFile } from '../../adapters/syntax/test-file.ts';
import { withFileTree } from '../../adapters/syntax/tree-sitter.ts';

function excerptOf(path, marked, said = {}) {
  const line = marked.split('\n').findIndex((one) => one.includes('!!')) + 1;
  const place = { lines: line ? [line] : [], id: '', message: '', ...said };
  const text = marked.replace('!!', '');
  return withFileTree(path, text, (root) =>
    excerptFailure(new TestFile(syntaxFor(path), root, text, new Set()), place),
  );
}

const CASES = {
  'a.py': [
    `def test_secret(env):
    # The cause is the cache.
    unused = load("other")
    t = load("first")
    assert t.render() == "1"
    t = load("second")
    assert t.render() == "2"!!
    assert t.size == 3`,
    't = load("second")\nt.render()',
    '`"2"`',
  ],
  'docstring.py': [
    'def test_secret():\n    """The cause is the cache."""\n    assert load(a) is a!!',
    'load(a)',
    'the same object as `a`',
  ],
  'raises.py': [
    'def test_secret():\n    with pytest.raises(KeyError):!!\n        a = load()\n        a.get(1)',
    'a = load()\na.get(1)',
    'it raises `KeyError`',
  ],
  'tape.js': [
    `test('outer', (t) => {
  t.test('secret', (st) => {
    const options = { a: 1 };
    st.equal(parse('x'), 0);
    st.deepEqual(parse('y', options), [1], 'a secret reason');!!
  });
});`,
    "const options = { a: 1 };\nparse('y', options)",
    '`[1]`',
  ],
  'subtests.js': [
    `test('outer', (t) => {
  t.test('secret', (st) => { st.ok(parse('x')); });
  t.equal(parse('y'), 1);!!
});`,
    "parse('y')",
    '`1`',
  ],
  'one-line.js': [
    "test('secret', (t) => { t.ok(parse('x')); t.ok(parse('y')); t.end(); });!!",
    "parse('x')",
    'true',
  ],
  'subtests_test.go': [
    `package a
func TestSecret(t *testing.T) {
	t.Run("another secret", func(t *testing.T) { Parse("y") })
	if got := Parse("x"); got != 1 { t.Error(got) }!!
}`,
    'got := Parse("x"); t.Log(got)',
    '`1`',
  ],
  'subtest_test.go': [
    `package a
func TestSecret(t *testing.T) {
	t.Run("its secret", func(t *testing.T) {
		if got := Parse("x"); got != 1 { t.Error(got) }!!
	})
}`,
    't.Run("", func(t *testing.T) {\n\tgot := Parse("x"); t.Log(got)\n})',
    '`1`',
  ],
  'Qualified.java': [
    'class A {\n  @org.junit.Test void secret() {\n    org.junit.Assert.assertEquals(1, parse("x"));!!\n  }\n}',
    'parse("x")',
    '`1`',
  ],
  'expect.ts': [
    "it('secret', () => {\n  expect(() => parse('')).toThrow('no');!!\n});",
    "parse('')",
    "`.toThrow('no')`",
  ],
  'supertest.js': [
    `it('secret', function (done) {
  var app = create()
  request(app).get('/')
    .expect('A', 'hidden')
    .expect(404, done)!!
})`,
    "var app = create()\nrequest(app).get('/')",
    'a response with `404`',
  ],
  'a_test.go': [
    `package a
func TestSecret(t *testing.T) {
	got, err := Parse("x")
	if err != nil { t.Fatal(err) }
	if got != 1 {
		t.Errorf("wrong")!!
	}
}`,
    'got, err := Parse("x")\nt.Log(got)',
    '`1`',
  ],
  'steps_test.go': [
    `package a
func TestSecret(t *testing.T) {
	p := New()
	_ = p.Add("a")
	assertNoErr(t, p.Add("b"))
	if _, err := p.Run(); err != nil { t.Fatal(err) }
	if p.Count != 1 { t.Fail() }!!
}`,
    'p := New()\n_ = p.Add("a")\np.Add("b")\np.Run()\nt.Log(p.Count)',
    '`1`',
  ],
  'callback_test.go': [
    `package a
func TestSecret(t *testing.T) {
	p := New()
	p.OnRun(func(n int) {
		if n != 1 { t.Fail() }!!
	})
	p.Run()
	if p.Count != 2 { t.Fail() }
	p.Close()
}`,
    'p := New()\np.OnRun(func(n int) {\n\tt.Log(n)\n})\np.Run()',
    '`1`',
  ],
  'a.rs': [
    '#[test]\nfn secret() {\n    let a = vec![1, 2];\n    assert_eq!(3, sum(&a, 0), "why");!!\n}',
    'let a = vec![1, 2];\nsum(&a, 0)',
    '`3`',
  ],
  'ATest.java': [
    'class ATest { @Test void secret() {\n  String a = "x";\n  assertEquals(1, parse(a));!!\n} }',
    'String a = "x";\nparse(a)',
    '`1`',
  ],
};

for (const [path, [source, code, expected]] of Object.entries(CASES)) {
  test(`of ${path}, only what leads to the failure is shown`, async () => {
    const excerpt = await excerptOf(path, source);
    assert.deepEqual([excerpt.code, excerpt.expected], [code, expected]);
  });
}

test("a subtest's failure is its own, though its parent is in the trace too", async () => {
  const source = `test('outer', (t) => {
  t.test('inner', (st) => {
    st.equal(parse('x'), 0);
  });
  t.end();
});`;
  const excerpt = await excerptOf('a.js', source, { lines: [3, 5], id: 'a.js::outer > inner' });
  assert.equal(excerpt.code, "parse('x')");
});

test('it tells whether checks are left', async () => {
  const left = async (path) => (await excerptOf(path, CASES[path][0])).leavesChecks;
  assert.deepEqual([await left('a.py'), await left('tape.js')], [true, false]);
});

test('a table of cases', async (t) => {
  const source = `package a
func TestSecret(t *testing.T) {
	cases := []Case{
		{"first case", 1},
		{"second case", 2},
	}
	for _, c := range cases {
		if Parse(c.in) != c.want { t.Fail() }!!
	}
}`;

  await t.test('is shown with only the row that failed', async () => {
    const { code } = await excerptOf('a_test.go', source, { id: 'TestSecret/second_case' });
    assert.match(code, /Case\{\n\t\{"second case", 2\},\n\}/);
  });

  await t.test('is not shown if that row is not known', async () => {
    assert.equal(await excerptOf('a_test.go', source, { id: 'TestSecret' }), undefined);
  });
});

test('a failure that is reported from a helper is shown at the call that it speaks of', async () => {
  const source = `package a
func checkHolds(t *testing.T, got, want string) { t.Errorf("no %s in %s", want, got) }!!
func TestSecret(t *testing.T) {
	got, err := Parse("x")
	if err != nil { t.Fatal(err) }
	checkHolds(t, got, "first")
	checkHolds(t, got, "second")
}`;
  const said = { id: 'TestSecret', message: 'no second in first' };
  const { code, expected } = await excerptOf('a_test.go', source, said);
  assert.deepEqual(
    [code, expected],
    ['got, err := Parse("x")\ncheckHolds(t, got, "second")', undefined],
  );
});

test('a line break that ends an f-string leaves the other lines alone', async () => {
  const source = `def test_secret():
    with open(f"""a
{name}
""") as file:
        # The cause is the cache.
        file.write("b")
    assert load() == 1!!`;
  const { code } = await excerptOf('a.py', source);
  assert.equal(code, 'with open(f"""a\n{name}\n""") as file:\n    file.write("b")\nload()');
});

test('a failure with no line is not shown at a check that only shares a word with it', async () => {
  const source = `def test_secret(self):
    self.validate("SELECT 1", dialect="duckdb")
    self.validate("SELECT 2", dialect="duckdb")`;
  const said = { id: 'test_secret', message: "duckdb: 'SELECT 3' != 'SELECT 2'" };
  assert.match((await excerptOf('a.py', source, said)).code, /SELECT 2/);
});
