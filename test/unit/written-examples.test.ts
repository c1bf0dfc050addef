// Examples that are taken from the tests as they are written, since no failure of theirs was seen.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findExamples } from '../../domain/mining/ticket/example.ts';

const SOLUTION = { sha: 'abcdef0', paths: ['lib.js'], fixLines: [], titles: [], oracleLines: [] };

/** Lines that start with "+" are the commit's. */
function examplesOf(path, marked, names, { kind = 'feature', fixLines = [] } = {}) {
  const [before, after] = [marked.replace(/^\+.*\n?/gm, ''), marked.replace(/^\+/gm, '')];
  return findExamples({
    kind,
    arming: {
      failures: [],
      proof: { red: 'compile', fail_to_pass: names.map((name) => `${path}::${name}`) },
    },
    solution: { ...SOLUTION, fixLines, oracleFiles: new Map([[path, after]]) },
    before: new Map([[path, before]]),
    told: '',
  });
}

function codeIn({ text }) {
  return [...text.matchAll(/```\w+\n([\s\S]*?)\n```/g)].map(([, code]) => code);
}

test('of a Go table, the new row is shown with the loop that checks it', async () => {
  const source = `package a
func TestParse(t *testing.T) {
	cases := []Case{
		{"old", 1},
+		{"new", 2},
	}
	for _, c := range cases {
		if Parse(c.in) != c.want { t.Fail() }
	}
}
`;
  assert.deepEqual(codeIn(await examplesOf('a_test.go', source, ['TestParse'])), [
    'cases := []Case{\n\t{"new", 2},\n}\nfor _, c := range cases {\n\tif Parse(c.in) != c.want { t.Fail() }\n}',
  ]);
});

test('a variable that is set again keeps its declaration', async () => {
  const source = `package a
func TestParse(t *testing.T) {
	got := Parse("a")
	if got != 1 { t.Fail() }
+	got = Parse("b")
+	if got != 2 { t.Fail() }
}
`;
  assert.deepEqual(codeIn(await examplesOf('a_test.go', source, ['TestParse'])), [
    'got := Parse("a")\ngot = Parse("b")\nif got != 2 { t.Fail() }',
  ]);
});

test('a string of several lines stays as it is written', async () => {
  const source = `+def test_mail():
+    mail = """Subject: a
+
+    b
+"""
+    assert body(mail) == "b"
`;
  const [code] = codeIn(await examplesOf('t.py', source, ['test_mail']));
  assert.equal(code, 'mail = """Subject: a\n\n    b\n"""\nassert body(mail) == "b"');
});

test("a new call of a helper comes with its class's settings, and without the old cases", async () => {
  const source = `class TestDates(Base):
    locale = "de"
    def test_dates(self):
        for day in DAYS:
            text = show(day)
            self.assertTrue(text)
        self.round_trip("1.1.")
+        self.round_trip("31.12.")
        self.round_trip("2.2.")
    def test_times(self):
        self.round_trip("12:00")
`;
  assert.deepEqual(codeIn(await examplesOf('t.py', source, ['TestDates::test_dates'])), [
    'locale = "de"\n\nself.round_trip("31.12.")',
  ]);
});

test('many tests of one check make one example, after all that sets them up', async () => {
  const names = ['north', 'south', 'east', 'west', 'up'];
  const tests = names.map(
    (name) => `+it('${name}', () => { expect(map.go('${name}')).toBe(1); });`,
  );
  const source = ['+const map = create();', "+map.add('hall');", ...tests].join('\n');
  const examples = await examplesOf('a.test.js', source, names);
  const [code, other] = codeIn(examples);
  assert.match(code, /^const map = create\(\);\nmap\.add\('hall'\);\n\nexpect/);
  assert.deepEqual([code.match(/expect/g).length, other, examples.isAll], [4, undefined, false]);
});

const BEHAVIOURS = ['sorts', 'trims', 'joins', 'folds', 'wraps'];
const SEVERAL = BEHAVIOURS.map(
  (name) => `+def test_${name}():
+    # Why it ${name}.
+    text = ${name}("${name}_input")
+    assert text == "${name}_output"
`,
).join('');
const NAMES = BEHAVIOURS.map((name) => `test_${name}`);

test('a feature shows three behaviours, with their comments', async () => {
  const codes = codeIn(await examplesOf('t.py', SEVERAL, NAMES));
  assert.deepEqual(
    codes.map((code) => code.startsWith('# Why it')),
    [true, true, true],
  );
});

test('a fix shows no comments, which may tell the cause', async () => {
  const examples = await examplesOf('t.py', SEVERAL, NAMES, { kind: 'fix' });
  assert.equal(codeIn(examples).length, 4);
  assert.doesNotMatch(examples.text, /Why it/);
});

test('a test that holds a line of the solution is not shown', async () => {
  const fixLines = ['text = sorts("sorts_input")'];
  const { text } = await examplesOf('t.py', SEVERAL, NAMES, { fixLines });
  assert.doesNotMatch(text, /sorts/);
});

test('a record that is added to test data is shown whole', async () => {
  const source = 'one;\n1;\n\n+two;\n+2;\n+\nthree;\n3;\n';
  assert.deepEqual(codeIn(await examplesOf('data/sums.sql', source, ['test_all'])), ['two;\n2;']);
});

test('blank lines inside added test data are shown as they are', async () => {
  const source = '+first\n+\n+\n+fourth\n';
  assert.deepEqual(codeIn(await examplesOf('data/breaks.md', source, ['test_all'])), [
    'first\n\n\nfourth',
  ]);
});

test('set-up that loads or names the changed file is left out, and the example stays', async () => {
  const source = `+const assert = require('node:assert');
+const lib = require('../lib.js');
+const SCRIPT = 'lib.js';
+test('runs', () => assert.ok(lib.run(SCRIPT)));
`;
  assert.deepEqual(codeIn(await examplesOf('a.test.js', source, ['runs'])), [
    'assert.ok(lib.run(SCRIPT))',
  ]);
});

test("the titles of a table's rows are left out", async () => {
  const source = `+@pytest.mark.parametrize("text", ["aa", "bb"], ids=["first secret", "second secret"])
+def test_parse(text):
+    assert parse(text)
`;
  assert.deepEqual(codeIn(await examplesOf('t.py', source, ['test_parse'])), [
    '@pytest.mark.parametrize("text", ["aa", "bb"], )\ndef example(text):\n    assert parse(text)',
  ]);
});

test("a Go failure is not looked for in another package's file of the same name", async () => {
  const source = (name, call) =>
    `package a\nfunc ${name}(t *testing.T) {\n\tif ${call}() != 1 { t.Fail() }\n}\n`;
  const oracleFiles = new Map([
    ['json/parser_test.go', source('TestJson', 'Json')],
    ['rss/parser_test.go', source('TestRss', 'ParseRss(withLinks, withTitles).Count')],
  ]);
  const id = 'example.invalid/app/json::TestJson';
  const examples = await findExamples({
    kind: 'fix',
    arming: {
      failures: [{ id, message: 'failed', trace: 'parser_test.go:3' }],
      proof: { red: 'assertion', fail_to_pass: [id] },
    },
    solution: { ...SOLUTION, oracleFiles },
    before: oracleFiles,
    told: '',
  });
  assert.deepEqual(examples.from, ['json/parser_test.go:3']);
});
