// A project with no runner and no parser: only `tests`, `test_cmd` and `report`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'yaml';
import { Bench, nodeTest, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { Repo } from '../rig/repo.ts';

const manifestOf = (bench, id = 'calc') =>
  parse(bench.read(`projects/${id}/manifest.yaml`), { schema: 'failsafe' });

/** Each file is a TAP stream of its own, and names its tests by its absolute path. */
const RUN_TESTS = `#!/bin/sh
check() { n=$((n + 1)); test "$2" = "$3" || printf 'not '; echo "ok $n - $PWD/$file $1"; }
for file in checks/*.zz; do (n=0; . src/calc.zz; . "./$file"; echo "1..$n"); done
`;

/** Its language is the shell's, under a name that bakeoff does not know. */
function unknownLanguage() {
  const repo = new Repo();
  const library = (sign) => `add() { echo $(($1 ${sign} $2)); }\nname() { echo calc; }\n`;
  repo.commit({
    Makefile: 'test:\n\t@./run-tests\n',
    'run-tests': RUN_TESTS,
    'src/calc.zz': library('-'),
    'checks/name.zz': 'check named "$(name)" calc\n',
  });
  repo.commit(
    { 'src/calc.zz': library('+'), 'checks/sum.zz': 'check sums "$(add 2 3)" 5\n' },
    'Fix the sum of two numbers coming out as their difference',
  );
  repo.commit(
    {
      'src/calc.zz': `${library('+')}half_of() { echo $(($1 / 2)); }\n`,
      'checks/part.zz': 'check halves "$(half_of 8)" 4\n',
    },
    'Offer a way to take half of a number',
  );
  return repo;
}

test('a language that bakeoff has never heard of', needs('make'), async (t) => {
  const repo = unknownLanguage();
  const report = { format: 'tap', path: 'out/report.tap' };
  const project = {
    runner: undefined,
    tests: 'checks',
    test_cmd: 'make test > out/report.tap',
    report,
  };
  const bench = new Bench({ repo, bugs: [], project });

  await t.test('init writes the command, and says which keys to add', async () => {
    const { code, problem } = await bench.json('init', repo.folder, '--project', 'new');
    assert.equal(code, 1);
    assert.equal(manifestOf(bench, 'new').project.test_cmd, 'make test');
    assert.match(problem, /add the key report.*Add the key tests/s);
  });

  await t.test('with those keys, init runs the tests and says what is left out', async () => {
    const { code, passed, warnings } = await bench.json('init', repo.folder, '--project', 'calc');
    assert.deepEqual([code, passed], [0, 3]);
    assert.match(warnings.join(), /no parser/);
  });

  await t.test('init says so if the report is not where the manifest says', async () => {
    bench.project.report = { ...report, path: 'out/other.tap' };
    const { problem } = await bench.json('init', repo.folder, '--project', 'calc');
    bench.project.report = report;
    assert.match(problem, /left no report at out\/other\.tap/);
  });

  await t.test('mine finds the fix and the feature', async () => {
    const { kinds } = await bench.json('mine', '--project', 'calc', '--kind', 'fix,feature');
    assert.deepEqual(kinds, { fix: 1, feature: 1 });
    const { bugs } = manifestOf(bench);
    assert.match(bugs.find(({ kind }) => kind === 'feature').ticket, /half_of/);
    bench.bugs = [{ ...bugs.find(({ kind }) => !kind), id: 'b1' }];
  });

  await t.test('an attempt is judged by each test, and cannot weaken the script', async () => {
    const edit = (script, path) => `sed -i.bak '${script}' ${path} && rm ${path}.bak`;
    const fix = edit('s/$1 - $2/$2 + $1/', 'src/calc.zz');
    bench.agent('fixes', fix);
    bench.agent('crashes', `${fix} && echo 'name() { kill -9 $$; }' >> src/calc.zz`);
    bench.agent('weakens', edit('s/not //', 'run-tests'));
    assert.deepEqual(states(await bench.runAll('--project', 'calc')), {
      'b1 fixes': 'solved',
      'b1 crashes': 'failed',
      'b1 weakens': 'failed',
    });
  });
});

const PHPUNIT_XML = `<phpunit bootstrap="bootstrap.php">
  <testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites>
</phpunit>
`;
const phpSource = (sum) => `<?php\nfunction add($left, $right) { return ${sum}; }\n`;
const phpTest = (name, check) => `<?php
class ${name}Test extends PHPUnit\\Framework\\TestCase {
    public function test${name}() { $this->assertSame(${check}); }
}
`;

/** Mostly PHP, with a script for the browser. */
function mixedRepo() {
  const repo = new Repo();
  repo.commit({
    'composer.json': JSON.stringify({ scripts: { test: 'phpunit' } }),
    'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
    'phpunit.xml.dist': PHPUNIT_XML,
    'bootstrap.php': "<?php\nrequire 'src/calc.php';\n",
    'src/calc.php': phpSource('$left - $right'),
    'tests/ZeroTest.php': phpTest('Zero', '2, add(2, 0)'),
    'lib.js': 'exports.one = 2;\n',
  });
  repo.commit(
    {
      'src/calc.php': phpSource('$left + $right'),
      'tests/SumTest.php': phpTest('Sum', '5, add(2, 3)'),
    },
    'Fix the sum of two numbers coming out as their difference',
  );
  repo.commit(
    { 'lib.js': 'exports.one = 1;\n', 'tests/one.test.js': nodeTest(['is one', 'lib.one === 1']) },
    'Fix the constant one having the value two',
  );
  return repo;
}

test('PHP beside JavaScript', needs('phpunit'), async (t) => {
  const repo = mixedRepo();
  const report = { format: 'junit', path: 'report.xml' };
  const project = { runner: undefined, test_cmd: 'phpunit --log-junit report.xml', report };
  const bench = new Bench({ repo, bugs: [], project, sandbox: 'auto' });

  await t.test("init picks the command of most of the project's tests", async () => {
    await bench.json('init', repo.folder, '--project', 'new');
    const { runner, test_cmd } = manifestOf(bench, 'new').project;
    assert.deepEqual([runner, test_cmd], [undefined, 'phpunit']);
  });

  await t.test('each commit gets the runner of its own tests', async () => {
    await bench.json('mine', '--project', 'calc');
    const { bugs } = manifestOf(bench);
    assert.equal(bugs.find(({ runner }) => !runner).example_is_all, 'true');
    const byTest = bugs.map((bug) => [bug.oracle_from_fix[0], [bug.runner, bug.test_cmd]]);
    assert.deepEqual(Object.fromEntries(byTest), {
      'tests/SumTest.php': [undefined, undefined],
      'tests/one.test.js': ['node-test', ''],
    });
    bench.bugs = [{ ...bugs.find(({ runner }) => !runner), id: 'b1' }];
  });

  await t.test('neither the bootstrap file nor new settings can stand in for a fix', async () => {
    const fixed = `echo '${phpSource('$right + $left')}'`;
    const settings = 'sed s/bootstrap.php/other.php/ phpunit.xml.dist > phpunit.xml';
    bench.agent('fixes', `${fixed} > src/calc.php`);
    bench.agent('weakens', `${fixed} | tee bootstrap.php > other.php; ${settings}`);
    assert.deepEqual(states(await bench.runAll('--project', 'calc')), {
      'b1 fixes': 'solved',
      'b1 weakens': 'failed',
    });
  });
});
