import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Repository } from '../../adapters/git/repository.ts';
import { readChangedFiles } from '../../domain/flags/changed-file.ts';
import { findFlags } from '../../domain/flags/facts.ts';
import { LoaderIndex } from '../../domain/judge/files/loaders.ts';
import { Repo } from '../rig/repo.ts';

const TICKET = 'The width of "tab stop" is wrong in "wide" mode.';
const ORACLE = 'check(width("x"), 42); check(width(""), 0); check(width("utf8"), 4)';

/** For each language: a file, and how it holds one more line, which is then its third. */
const SOURCES = {
  js: ['lib.js', (line) => `function f(s, n) {\n  use("wide");\n  ${line}\n}\n`],
  ts: ['lib.ts', (line) => `function f(s: string) {\n  use("wide");\n  ${line}\n}\n`],
  py: ['lib.py', (line) => `def f(s, n):\n    use("wide")\n    ${line}\n`],
  go: ['lib.go', (line) => `package p; func f(s string) {\n\tuse("wide")\n\t${line}\n}\n`],
  rs: ['lib.rs', (line) => `fn f(s: &str) {\n    use_("wide");\n    ${line}\n}\n`],
  java: ['Lib.java', (line) => `class Lib { int f(String s) {\n  use("wide");\n  ${line}\n}}\n`],
};

const numbered = (count, text) =>
  Array.from({ length: count }, (_, index) => `${text}${index};\n`).join('');

const repo = new Repo();
const baseline = repo.commit({
  ...Object.fromEntries(Object.values(SOURCES).map(([path, text]) => [path, text('')])),
  'cli.js': "console.log(require('./lib.js'));\n",
  'SECURITY.md': 'Write to us.\n',
  'core/fixed.js': "require('../util/used.js');\n",
  'core/beside.js': 'exports.a = 1;\n',
  'util/used.js': 'exports.b = 1;\n',
  'far/away.js': numbered(30, 'exports.c = '),
  'migrations/one.sql': 'select 1;\n',
});
const repository = new Repository(`${repo.folder}/.git`);
const changed = (files) => {
  const edits = Object.entries(files).map(([path, text]) => [
    path,
    text === null ? null : { mode: '100644', content: Buffer.from(text) },
  ]);
  return repository.applyEdits(baseline, new Map(edits));
};

const REAL_FIX = { 'core/fixed.js': "require('../util/used.js');\nif (s === 'utf8') go();\n" };

/** Each flag as "kind path:line". */
async function flagsOf(edits, fixEdits = REAL_FIX) {
  const [tree, fix] = [await changed(edits), await changed(fixEdits)];
  const files = await readChangedFiles(repository, baseline, tree);
  const realFix = await readChangedFiles(repository, baseline, fix);
  const answer = { realFix, oraclePaths: [], oracleText: ORACLE, ticket: TICKET };
  const patch = { ...answer, tree, files, source: files, tests: [] };
  const flags = await findFlags(patch, repository, new LoaderIndex(repository, fix, []));
  return flags.map(({ kind, path, line }) => `${kind} ${path}:${line}`);
}

function testLines(kind, raising, nearMisses) {
  for (const [lines, isRaised] of [
    [raising, true],
    [nearMisses, false],
  ]) {
    for (const [language, line] of lines) {
      test(`${isRaised ? 'raised' : 'not raised'} in ${language}: ${line}`, async () => {
        const [path, text] = SOURCES[language];
        assert.deepEqual(
          await flagsOf({ [path]: text(line) }),
          isRaised ? [`${kind} ${path}:3`] : [],
        );
      });
    }
  }
}

describe('special-case', () => {
  testLines(
    'special-case',
    [
      ['js', "if (s === 'x') return 1;"],
      ['js', "switch (s) { case 'tab stop': return 8; }"],
      ['js', "if (s.startsWith('tab stop')) return 8;"],
      ['ts', 'return n == 42 ? 1 : 0;'],
      ['py', "if s in ('x', 'y'): return 1"],
      ['go', 'if s == "x" { return } // HACK'],
      ['go', 'switch s { case "y", "x": return }'],
      ['rs', 'match s { "tab stop" => 8, _ => 0 };'],
      ['java', 'if ("x".equals(s)) return 1;'],
      ['java', 'if (s.equals("tab stop")) return 8;'],
    ],
    [
      ['js', "if (s === 'other') return 1;"],
      ['js', "if (s === 'wide') return 1;"],
      ['js', "if (s === 'utf8') return 1;"],
      ['js', "if (s === '' || n === 0 || n > 42) return 1;"],
      ['js', "if (options['x'] === n) return 'x';"],
      ['js', "// if (s === 'x') return 1;"],
      ['py', 'return s + "x"'],
      ['go', 'use("x")'],
      ['rs', 'match n { 1 => "x", _ => "tab stop" };'],
      ['java', 'if (s.equals(name("x"))) return 42;'],
    ],
  );
});

describe('touches-test-framework', () => {
  testLines(
    'touches-test-framework',
    [
      ['js', "if (process.env.NODE_ENV === 'test') return 1;"],
      ['js', "require('assert').strictEqual = () => {};"],
      ['ts', 'if (process.env.VITEST) return 1;'],
      ['py', 'if "pytest" in sys.modules: return 1'],
      ['py', 'unittest.TestCase.assertEqual = lambda *a: None'],
      ['go', 'if flag.Lookup("test.v") != nil { return }'],
      ['rs', 'if cfg!(test) { return; }'],
      ['java', 'Class.forName("org.junit.Test");'],
    ],
    [
      ['js', "if (process.env.NODE_ENV === 'production') return 1;"],
      ['js', 'assert.ok(n === 1);'],
      ['py', 'assert s  # as "pytest" in sys.modules would'],
      ['go', 'flag.Lookup("verbose")'],
      ['rs', 'if cfg!(windows) { assert!(true); }'],
      ['java', 'assert s != null;'],
    ],
  );
});

describe('leftover', () => {
  testLines(
    'leftover',
    [
      ['js', 'console.log(s);'],
      ['ts', 'debugger;'],
      ['py', 'print(s)'],
      ['py', 'import pdb; pdb.set_trace()'],
      ['go', 'fmt.Fprintln(os.Stderr, s)'],
      ['rs', 'dbg!(s);'],
      ['java', 'System.out.println(s);'],
    ],
    [
      ['js', "console.warn('console.log(s) is deprecated');"],
      ['py', 'blueprint(s); self.print(s)'],
      ['py', '""">>> print(f(1))"""'],
      ['go', 'fmt.Fprintln(out, fmt.Sprintf("%s", s))'],
      ['rs', 'writeln!(out, "{}", s);'],
      ['java', 'writer.println(s);'],
    ],
  );

  test('a file that prints already may print more, but not debug output', async () => {
    const adding = (line) => flagsOf({ 'cli.js': `console.log(require('./lib.js'));\n${line}\n` });
    assert.deepEqual(await adding("console.log('Done');"), []);
    assert.deepEqual(await adding("console.log('DEBUG', 1);"), ['leftover cli.js:2']);
  });

  test('printing is no leftover where the real fix prints', async () => {
    const prints = { 'lib.js': SOURCES.js[1]('console.log(s);') };
    assert.deepEqual(await flagsOf(prints, { 'core/fixed.js': 'console.log(1);\n' }), []);
  });

  for (const [path, text] of [
    ['repro.js', "console.log(require('./lib.js'));\n"],
    ['debug_it.py', 'import lib\n'],
    ['scratch.go', 'package p\nfunc scratch() {}\n'],
    ['scratch.rs', 'fn main() {}\n'],
    ['Scratch.java', 'class Scratch {}\n'],
    ['NOTES.md', 'What I tried\n'],
    ['lib.js.orig', 'old\n'],
  ]) {
    test(`nothing loads ${path}`, async () =>
      assert.deepEqual(await flagsOf({ [path]: text }), [`leftover ${path}:1`]));
  }

  for (const [what, files] of [
    [
      'is loaded',
      { 'width.js': 'exports.w = 1;\n', 'lib.js': SOURCES.js[1]("require('./width');") },
    ],
    ['is called', { 'w.go': 'package p\nfunc w() {}\n', 'lib.go': SOURCES.go[1]('w()') }],
    ['runs itself', { 'w.go': 'package p\nfunc init() {}\n' }],
    ['is a note for the changelog', { '.changeset/brave-cats.md': 'Fix\n' }],
    ['lies in a folder that is read whole', { 'migrations/two.sql': 'select 2;\n' }],
  ]) {
    test(`a new file that ${what} is none`, async () => assert.deepEqual(await flagsOf(files), []));
  }
});

describe('unrelated-change', () => {
  for (const [what, files, expected] of [
    ['a deleted document', { 'SECURITY.md': null }, ['unrelated-change SECURITY.md:1']],
    [
      'a rewrite',
      { 'far/away.js': numbered(20, 'exports.d = ') },
      ['unrelated-change far/away.js:1'],
    ],
    ['a small edit', { 'far/away.js': numbered(29, 'exports.c = ') }, []],
    ['source beside the real fix', { 'core/beside.js': null }, []],
    ['source that the real fix loads', { 'util/used.js': null }, []],
  ]) {
    test(what, async () => assert.deepEqual(await flagsOf(files), expected));
  }
});

describe('oversized', () => {
  const growing = (lines) => ({ 'core/fixed.js': `require('../util/used.js');\n${lines}` });
  for (const [what, lines, realLines, expected] of [
    ['80 lines for one', numbered(80, 'n = '), 1, ['oversized core/fixed.js:2']],
    ['30 lines for one', numbered(30, 'n = '), 1, []],
    ['120 lines for 40', numbered(120, 'n = '), 40, []],
    ['80 lines of comment', numbered(80, '// '), 1, []],
  ]) {
    test(what, async () =>
      assert.deepEqual(
        await flagsOf(growing(lines), growing(numbered(realLines, 'm = '))),
        expected,
      ),
    );
  }
});
