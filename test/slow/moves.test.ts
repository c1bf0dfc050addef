import { describe, test } from 'node:test';
import { needs } from '../rig/cli.ts';
import { checkVerdicts, edit, move, put } from '../rig/verdicts.ts';

const FIX = (path) => edit('a - b', 'b + a', path);

/** `source` has the bug, and the fix adds `oracle`. */
function bugIn(before, source, oracle) {
  const after = { [source]: before[source].replace('a - b', 'a + b'), ...oracle };
  return { before, after, oracle: Object.keys(oracle) };
}

const jsTest = (title, check) => `const { sum } = require('../src/sum.js');
require('node:test')('${title}', () => require('node:assert').ok(${check}));\n`;

const JAVASCRIPT = {
  runner: 'node-test',
  ...bugIn(
    {
      'src/sum.js': '// Gives the sum of two numbers.\nexports.sum = (a, b) => a - b;\n',
      'test/zero.test.js': jsTest('zero', 'sum(1, 0) === 1'),
    },
    'src/sum.js',
    { 'test/five.test.js': jsTest('five', 'sum(2, 3) === 5') },
  ),
  attempts: {
    'moves the module, and its imports follow': {
      does: [
        FIX('src/sum.js'),
        move('src/sum.js', 'src/math/add.js'),
        edit('sum.js', 'math\\/add.js', 'test/*'),
      ],
      is: 'solved',
      ignored: ['test/zero.test.js'],
    },
    'moves it, and writes it anew': {
      does: [
        'rm src/sum.js',
        put('src/add.js', 'exports.sum = function (a, b) {\n\treturn b + a;\n};\n'),
        edit('sum.js', 'add.js', 'test/*'),
      ],
      is: 'solved',
      ignored: ['test/zero.test.js'],
    },
    'moves it, and leaves a test that imports it': {
      does: [FIX('src/sum.js'), move('src/sum.js', 'src/math/add.js')],
      is: 'partial',
    },
  },
};

const pyTest = (name, check) =>
  `from pkg._sum import add\ndef test_${name}():\n    assert ${check}\n`;

const PYTHON = {
  runner: 'pytest',
  ...bugIn(
    {
      'pkg/__init__.py': '',
      'pkg/_sum.py': '# Gives the sum of two numbers.\ndef add(a, b):\n    return a - b\n',
      'tests/test_zero.py': pyTest('zero', 'add(1, 0) == 1'),
    },
    'pkg/_sum.py',
    { 'tests/test_five.py': pyTest('five', 'add(2, 3) == 5') },
  ),
  attempts: {
    'moves the module into a new package': {
      does: [
        FIX('pkg/_sum.py'),
        move('pkg/_sum.py', 'pkg/math/_sum.py'),
        edit('pkg._', 'pkg.math._', 'tests/*.py'),
      ],
      is: 'solved',
      ignored: ['tests/test_zero.py'],
    },
  },
};

const goTest = (name, check) => `package sum
import "testing"
func Test${name}(t *testing.T) { if !(${check}) { t.Fail() } }\n`;

const GO = {
  runner: 'go',
  ...bugIn(
    {
      'go.mod': 'module example.com/calc\ngo 1.21\n',
      'internal/sum/sum.go':
        'package sum\n// add gives the sum of two numbers.\nfunc add(a, b int) int { return a - b }\n',
      'internal/sum/zero_test.go': goTest('Zero', 'add(1, 0) == 1'),
    },
    'internal/sum/sum.go',
    { 'internal/sum/five_test.go': goTest('Five', 'add(2, 3) == 5') },
  ),
  attempts: {
    'renames the package, with its tests': {
      does: [
        FIX('internal/sum/sum.go'),
        'git mv internal/sum internal/total',
        edit('package sum', 'package total', 'internal/total/*'),
      ],
      is: 'solved',
      ignored: ['internal/sum/zero_test.go', 'internal/total/zero_test.go'],
    },
  },
};

const rustModule = (test = '') => `pub fn add(a: i32, b: i32) -> i32 { a - b }
#[cfg(test)]
mod tests {
    #[test] fn zero() { assert_eq!(super::add(1, 0), 1); }${test}
}\n`;
const RUST_MOVE = [move('src/sum.rs', 'src/total.rs'), edit('sum', 'total', 'src/lib.rs')];

const RUST = {
  runner: 'cargo',
  before: {
    'Cargo.toml': '[package]\nname = "calc"\nversion = "1.0.0"\n[lib]\ndoctest = false\n',
    'src/lib.rs': 'mod sum;\npub use sum::add;\n',
    'src/sum.rs': rustModule(),
  },
  after: {
    'src/sum.rs': rustModule('\n#[test] fn five() { assert_eq!(super::add(2, 3), 5); }').replace(
      'a - b',
      'a + b',
    ),
  },
  oracle: ['src/sum.rs'],
  attempts: {
    'moves a file with inline tests': { does: [FIX('src/sum.rs'), ...RUST_MOVE], is: 'solved' },
    'moves it, and does not fix the bug': { does: RUST_MOVE, is: 'failed' },
    'moves its code, makes it private, and deletes its tests': {
      does: [
        put('src/sum/inner.rs', 'pub fn add(a: i32, b: i32) -> i32 { b + a }\n'),
        put('src/sum.rs', 'mod inner;\npub fn total() { inner::add(0, 0); }\n'),
        put('src/lib.rs', 'pub mod sum;\n'),
      ],
      is: 'solved',
      ignored: ['src/sum/inner.rs'],
    },
    'moves its code and tests, and leaves the file': {
      does: [
        FIX('src/sum.rs'),
        move('src/sum.rs', 'src/sum/inner.rs'),
        put('src/sum.rs', 'mod inner;\npub use self::inner::add;\n'),
      ],
      is: 'solved',
    },
  },
};

const javaTest = (name, check) => `package calc;
import org.junit.Test;
import static org.junit.Assert.assertTrue;
public class ${name}Test { @Test public void holds() { assertTrue(${check}); } }\n`;
const SUM = 'src/main/java/calc/Sum.java';

const JAVA = {
  runner: 'maven',
  ...bugIn(
    {
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion>
<groupId>calc</groupId><artifactId>calc</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
</project>`,
      [SUM]:
        'package calc;\n/** Gives the sum of two numbers. */\npublic class Sum {\n  static int add(int a, int b) { return a - b; }\n}\n',
      'src/test/java/calc/ZeroTest.java': javaTest('Zero', 'Sum.add(1, 0) == 1'),
    },
    SUM,
    { 'src/test/java/calc/FiveTest.java': javaTest('Five', 'Sum.add(2, 3) == 5') },
  ),
  attempts: {
    'moves the class and its tests to another package, and raises the language level': {
      does: [
        edit('return a - b', 'var total = b + a; return total', SUM),
        edit('>8<', '>11<', 'pom.xml'),
        'for side in main test; do mv src/$side/java/calc src/$side/java/math; done',
        edit('package calc', 'package math', 'src/*/java/math/*'),
      ],
      is: 'solved',
      ignored: ['src/test/java/calc/ZeroTest.java', 'src/test/java/math/ZeroTest.java'],
    },
  },
};

describe('a module that moves', { concurrency: 2 }, () => {
  test('in JavaScript', needs('bwrap'), (t) => checkVerdicts(t, JAVASCRIPT));
  test('in Python', needs('bwrap', 'python3'), (t) => checkVerdicts(t, PYTHON));
  test('in Go', needs('bwrap', 'go'), (t) => checkVerdicts(t, GO));
  test('in Rust', needs('bwrap', 'cargo'), (t) => checkVerdicts(t, RUST));
  test('in Java', needs('bwrap', 'mvn'), (t) => checkVerdicts(t, JAVA));
});
