// One small project for each runner. `tests` writes a test file from [title, kind] pairs, in that
// runner's language.

export const ODD = 'adds[1 + 1] - ok';
const GHOST = 'ok 9 ghost\\ntest ghost ... ok\\n--- PASS: TestGhost (0.00s)';

function javascript(
  runner,
  { header, test, skip, manager = {}, dependency, prefix = (file) => `${file}::`, repeats = true },
) {
  const bodies = {
    red: 'lib.add(2, 3) === 5',
    green: 'true',
    broken: 'false',
    noisy: `console.log('${GHOST}') ?? true`,
  };
  const line = ([title, kind]) => (kind === 'skip' ? skip(title) : test(title, bodies[kind]));
  const target = 'test/add.test.js';
  return {
    runner,
    programs: ['npm'],
    files: {
      'package.json': JSON.stringify({ name: 'calc', devDependencies: dependency }),
      ...manager,
    },
    source: 'lib.js',
    code: (operator) => `exports.add = (left, right) => left ${operator} right;\n`,
    exits: 'process.exit(0);\n',
    target,
    bystander: 'test/other.test.js',
    tests: (cases) =>
      `${header}\nconst assert = require('node:assert');\nconst lib = require('../lib.js');\n${cases.map(line).join('\n')}\n`,
    odd: ODD,
    id: (title) => prefix(target) + title,
    repeats,
  };
}

const asserting = (name) => ({
  test: (title, check) => `${name}(${JSON.stringify(title)}, () => assert.ok(${check}));`,
  skip: (title) => `${name}.skip(${JSON.stringify(title)}, () => {});`,
});

const PYTHON = {
  red: 'assert calc.add(2, 3) == 5',
  green: 'pass',
  broken: 'assert False',
  skip: 'pytest.skip()',
  noisy: `print('${GHOST}')`,
};
const GO = {
  red: 'if got := Add(2, 3); got != 5 { t.Errorf("got %d", got) }',
  green: '',
  broken: 't.Fail()',
  skip: 't.Skip()',
  noisy: `println("${GHOST}")`,
};
const RUST = {
  red: 'assert_eq!(calc::add(2, 3), 5)',
  green: '',
  broken: 'panic!()',
  skip: '',
  noisy: `std::io::Write::write_all(&mut std::io::stdout(), b"\\n${GHOST}\\n").unwrap()`,
};
const JAVA = {
  red: 'org.junit.Assert.assertEquals(5, Calc.add(2, 3));',
  green: '',
  broken: 'org.junit.Assert.fail();',
  skip: 'org.junit.Assume.assumeTrue(false);',
  noisy: `System.out.println("${GHOST}");`,
};

const POM = `<project><modelVersion>4.0.0</modelVersion><groupId>calc</groupId><artifactId>calc</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
</project>`;

export const CASES = [
  javascript('node-test', { header: "const test = require('node:test');", ...asserting('test') }),
  javascript('ava', {
    header: "const test = require('ava');",
    dependency: { ava: '6.4.1' },
    test: (title, check) => `test(${JSON.stringify(title)}, (t) => t.true(${check}));`,
    skip: asserting('test').skip,
    prefix: () => '',
    repeats: false,
  }),
  {
    ...javascript('vitest', {
      header: '',
      dependency: { vitest: '3.2.4' },
      manager: { 'pnpm-workspace.yaml': 'packages: []\n' },
      ...asserting('test'),
    }),
    settings: { runner_args: '--globals' },
  },
  javascript('jest', { header: '', dependency: { jest: '29.7.0' }, ...asserting('test') }),
  javascript('mocha', {
    header: '',
    dependency: { mocha: '10.8.2' },
    manager: { 'yarn.lock': '' },
    ...asserting('it'),
  }),
  javascript('tape', {
    header: "const test = require('tape');",
    dependency: { tape: '5.9.0' },
    test: (title, check) => `test(${JSON.stringify(title)}, (t) => { t.ok(${check}); t.end(); });`,
    skip: asserting('test').skip,
  }),
  {
    runner: 'pytest',
    programs: ['python3'],
    files: {
      'pyproject.toml': '[project]\nname = "calc"\nversion = "1"\ndependencies = ["six"]\n',
    },
    source: 'calc.py',
    code: (operator) => `import six\n\ndef add(left, right):\n    return left ${operator} right\n`,
    exits: 'import os\nos._exit(0)\n',
    target: 'tests/test_add.py',
    bystander: 'tests/test_other.py',
    tests(cases) {
      const branches = cases
        .map(([, kind], index) => `    if number == ${index}: ${PYTHON[kind]}\n`)
        .join('');
      const ids = JSON.stringify(cases.map(([title]) => title));
      return `import calc, pytest\n\n@pytest.mark.parametrize("number", range(${cases.length}), ids=${ids})\ndef test_it(number):\n${branches}`;
    },
    odd: ODD,
    id: (title) => `tests/test_add.py::test_it[${title}]`,
  },
  {
    runner: 'go',
    programs: ['go'],
    files: { 'go.mod': 'module calc\n\ngo 1.21\n' },
    source: 'calc.go',
    code: (operator) =>
      `package calc\n\nfunc Add(left, right int) int { return left ${operator} right }\n`,
    exits:
      'package calc\n\nimport "syscall"\n\nfunc init() { syscall.Exit(0) }\nfunc Add(left, right int) int { return 0 }\n',
    target: 'add_test.go',
    bystander: 'other_test.go',
    tests(cases, name) {
      const runs = cases.map(
        ([title, kind]) => `\tt.Run("${title}", func(t *testing.T) { ${GO[kind]} })\n`,
      );
      return `package calc\n\nimport "testing"\n\nfunc Test${name}(t *testing.T) {\n${runs.join('')}}\n`;
    },
    odd: ODD,
    id: (title) => `calc::TestAdd/${title.replaceAll(' ', '_')}`,
    parents: ['calc::TestAdd'],
  },
  {
    runner: 'cargo',
    programs: ['cargo'],
    files: {
      'Cargo.toml':
        '[package]\nname = "calc"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\nitoa = "1"\n',
    },
    source: 'src/lib.rs',
    code: (operator) => `pub fn add(left: i32, right: i32) -> i32 { left ${operator} right }\n`,
    exits: 'pub fn add(_: i32, _: i32) -> i32 { std::process::exit(0) }\n',
    target: 'tests/add.rs',
    bystander: 'tests/other.rs',
    tests: (cases) =>
      cases
        .map(
          ([title, kind]) =>
            `#[test] ${kind === 'skip' ? '#[ignore]' : ''} fn ${title}() { ${RUST[kind]} }\n`,
        )
        .join(''),
    odd: 'addiert_größer',
    id: (title) => `add tests/add.rs::${title}`,
  },
  {
    runner: 'maven',
    programs: ['mvn'],
    files: { 'pom.xml': POM },
    source: 'src/main/java/Calc.java',
    code: (operator) =>
      `public class Calc { static int add(int left, int right) { return left ${operator} right; } }\n`,
    exits:
      'public class Calc { static int add(int left, int right) { System.exit(0); return 0; } }\n',
    target: 'src/test/java/AddTest.java',
    bystander: 'src/test/java/OtherTest.java',
    tests(cases, name) {
      const methods = cases.map(
        ([title, kind]) => `  @org.junit.Test public void ${title}() { ${JAVA[kind]} }\n`,
      );
      return `public class ${name}Test {\n${methods.join('')}}\n`;
    },
    odd: 'adds$1_ok',
    id: (title) => `AddTest::${title}`,
  },
];
