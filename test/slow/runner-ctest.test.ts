// CMake projects, with the real CMake, compilers, GoogleTest and Catch2.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cmake } from '../../adapters/ecosystems/cmake/cmake.ts';
import { downloadCommand } from '../../adapters/ecosystems/cmake/install.ts';
import { Bench, TICKETS } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { Repo, scratch, write } from '../rig/repo.ts';
import { Project } from '../rig/runner-project.ts';
import { checkVerdicts, edit, put } from '../rig/verdicts.ts';

const TOOLS = needs('cmake', 'cc', 'c++');

const lists = (language, ...lines) =>
  ['cmake_minimum_required(VERSION 3.21)', `project(calc ${language})`, ...lines, ''].join('\n');

const statuses = ({ tests }) => Object.fromEntries(tests.map(({ id, status }) => [id, status]));

test('GoogleTest and Catch2 cases run one by one, whatever the others do', TOOLS, async () => {
  const project = new Project('ctest', {
    'CMakeLists.txt': lists(
      'CXX',
      'enable_testing()',
      'find_package(GTest REQUIRED)',
      'include(GoogleTest)',
      'add_executable(google google.cpp)',
      'target_link_libraries(google GTest::gtest_main)',
      'add_test(NAME google COMMAND google)',
      'gtest_discover_tests(google TEST_FILTER Calc.Adds DISCOVERY_TIMEOUT 600)',
      'add_executable(caught EXCLUDE_FROM_ALL caught.cpp)',
      'add_test(NAME caught COMMAND caught)',
      'add_test(NAME hangs COMMAND sleep 600)',
      'set_tests_properties(hangs PROPERTIES TIMEOUT 0.1)',
    ),
    'google.cpp': `#include <gtest/gtest.h>
      TEST(Calc, Crashes) { abort(); }
      TEST(Calc, Adds) {}
      TEST(Calc, Fails) { EXPECT_EQ(1 + 1, 3); }
      TEST(Calc, Skips) { GTEST_SKIP(); }
      TEST(Calc, DISABLED_Later) {}`,
    'caught.cpp': `#define CATCH_CONFIG_MAIN
      #include <catch2/catch.hpp>
      TEST_CASE("crashes") { abort(); }
      TEST_CASE("a, \\"b\\" <&>; $c", "[tag]") {}
      TEST_CASE("-1 * 2") {}
      TEST_CASE("hidden", "[.]") {}`,
  });
  const all = await project.run();
  assert.deepEqual(statuses(all), {
    'Calc.Adds': 'passed',
    'google::Calc.Crashes': 'failed',
    'google::Calc.Adds': 'passed',
    'google::Calc.Fails': 'failed',
    'google::Calc.Skips': 'skipped',
    'caught::crashes': 'failed',
    'caught::a, "b" <&>; $c': 'passed',
    'caught::-1 * 2': 'passed',
    hangs: 'failed',
    'cmake --build': 'passed',
  });
  const { failure } = all.tests.find(({ id }) => id === 'google::Calc.Fails');
  assert.match(failure.trace, /google\.cpp:4$/);
  assert.match(failure.message, /^Expected equality/);

  const ofFile = await project.run({ files: ['caught.cpp'], match: 'crash' });
  assert.deepEqual(statuses(ofFile), { 'caught::crashes': 'failed' });
  const byId = await project.run({ ids: ['google::Calc.Adds'] });
  assert.deepEqual(statuses(byId), { 'google::Calc.Adds': 'passed' });
});

test('an object is reused by the content of its files, and not by their times', TOOLS, async () => {
  const deps = scratch();
  const files = {
    'main.c': '#include "value.h"\nint main(void) { return VALUE; }\n',
    'value.h': '#define VALUE 0\n',
    'logged-cc': '#!/bin/sh\ncase " $* " in *" -c "*) echo >> compiled ;; esac\nexec cc "$@"\n',
  };
  const project = new Project('ctest', files, { env: { BAKEOFF_DEPS: deps } });
  const shared = scratch();
  for (const folder of [`${deps}/build/objects`, `${shared}/objects`])
    mkdirSync(folder, { recursive: true });
  const compile = 'sh "$BAKEOFF_GUEST/cmake/compile.sh" ./logged-cc -o main.o -c main.c';
  const check = async () => (await project.shell(`${compile} && cc main.o && ./a.out`)).code;
  const compilations = () => readFileSync(join(project.root, 'compiled'), 'utf8').length;

  await project.install(`chmod +x logged-cc; BAKEOFF_COMPILED='${shared}' ${compile} && rm main.o`);
  assert.deepEqual([await check(), compilations()], [0, 1]);
  write(project.root, { 'value.h': '#define VALUE 7\n' });
  utimesSync(join(project.root, 'value.h'), 0, 0);
  assert.deepEqual([await check(), compilations()], [7, 2]);
  assert.equal(readdirSync(`${deps}/build/objects`).length, 1, 'a tested tree stores nothing');
});

test('what FetchContent downloads is kept by the install', TOOLS, async () => {
  const library = new Repo();
  const tag = library.commit({ 'CMakeLists.txt': 'set(CHECK true PARENT_SCOPE)\n' });
  const env = { BAKEOFF_DEPS: scratch(), TMPDIR: scratch() };
  const script = lists(
    'NONE',
    'include(FetchContent)',
    `FetchContent_Declare(Little GIT_REPOSITORY "${library.folder}" GIT_TAG ${tag})`,
    'FetchContent_MakeAvailable(Little)',
    'enable_testing()',
    `add_test(NAME fetched COMMAND \${CHECK})`,
  );
  const project = new Project('ctest', { 'CMakeLists.txt': script }, { env });
  await project.install(`${downloadCommand('')} && rm -rf '${library.folder}'`);
  assert.equal(existsSync(library.folder), false);
  assert.equal(statuses(await project.run()).fetched, 'passed');
});

test('the remedy for a new warning works where a project sets its own flags', TOOLS, async () => {
  const project = new Project('ctest', {
    'CMakeLists.txt': lists(
      'C',
      'set(CMAKE_C_FLAGS "-Wall -Werror")',
      'enable_testing()',
      'add_executable(old old.c)',
      'add_test(old old)',
    ),
    'old.c': 'int main(void) { int unused; return 0; }\n',
  });
  const { compileFailed, output } = await project.run();
  assert.equal(compileFailed, true);
  Object.assign(project.env, cmake.remedy(output));
  assert.equal(statuses(await project.run()).old, 'passed');
});

const calcLists = (sources, ...tests) =>
  lists(
    'C',
    `add_library(calc ${sources})`,
    'option(CALC_TESTS "Build the tests" OFF)',
    'if(CALC_TESTS)',
    'enable_testing()',
    ...tests.flatMap((name) => [
      `add_executable(${name} tests/${name}.c)`,
      `target_link_libraries(${name} calc)`,
      `add_test(NAME ${name} COMMAND ${name})`,
    ]),
    'endif()',
  );

const BEFORE = {
  'CMakeLists.txt': calcLists('calc.c', 'zero'),
  'calc.c': 'int add(int a, int b) { return a - b; }\nint zero(void) { return 0; }\n',
  'tests/zero.c': 'int zero(void);\nint main(void) { return zero(); }\n',
};

const AFTER = {
  'calc.c': `int sum(int, int);\n${BEFORE['calc.c'].replace('a - b', 'sum(a, b)')}`,
  'sum.c': 'int sum(int first, int second) { return first + second; }\n',
  'tests/adds.c': 'int add(int, int);\nint main(void) { return add(2, 3) != 5; }\n',
};

const MOVE_ADD = [put('plus.c', 'int add(int x, int y) { return y + x; }\n'), 'sed -i 1d calc.c'];

test('a fix that adds a source file and registers its test', TOOLS, (t) =>
  checkVerdicts(t, {
    runner: 'ctest',
    runner_args: '-DCALC_TESTS=ON',
    before: BEFORE,
    after: { ...AFTER, 'CMakeLists.txt': calcLists('calc.c sum.c', 'zero', 'adds') },
    oracle: ['tests/adds.c'],
    attempts: {
      'adds a source file of its own': {
        does: [...MOVE_ADD, edit('calc calc.c', 'calc calc.c plus.c', 'CMakeLists.txt')],
        is: 'solved',
      },
      'breaks a test and replaces its command': {
        does: [
          edit('a - b', 'b + a', 'calc.c'),
          edit('return 0', 'return 1', 'calc.c'),
          edit('COMMAND zero', 'COMMAND true', 'CMakeLists.txt'),
        ],
        is: 'partial',
        ignored: ['CMakeLists.txt'],
      },
    },
  }),
);

const testLists = (...tests) =>
  tests.map((words) => `add_executable(${words})\n`).join('') +
  tests
    .map((words) => words.replace(/ .*/, ''))
    .map((name) => `add_test(${name} ${name})\n`)
    .join('');

test("a fix whose tests' script lists its new source file", TOOLS, (t) =>
  checkVerdicts(t, {
    runner: 'ctest',
    before: {
      ...BEFORE,
      'CMakeLists.txt': lists('C', 'enable_testing()', 'add_subdirectory(tests)'),
      'tests/CMakeLists.txt': testLists('zero zero.c ../calc.c'),
    },
    after: {
      ...AFTER,
      'tests/CMakeLists.txt': testLists(
        'zero zero.c ../calc.c ../sum.c',
        'adds adds.c ../calc.c ../sum.c',
      ),
    },
    oracle: ['tests/adds.c'],
    attempts: {
      'lists another file there': {
        does: [...MOVE_ADD, edit('calc.c', 'calc.c ..\\/plus.c', 'tests/CMakeLists.txt')],
        is: 'solved',
        ignored: ['tests/CMakeLists.txt'],
      },
    },
  }),
);

test('an agent gets the objects of its baseline, and none of a later one', TOOLS, async () => {
  const repo = new Repo();
  const commit = (word) =>
    repo.commit({
      'CMakeLists.txt': calcLists('calc.c', 'word'),
      'calc.c': `const char *word = "${word}-marker";\n`,
      'tests/word.c': `extern const char *word;\nint main(void) { return *word != '${word[0]}'; }\n`,
    });
  const [, first, later] = ['old', 'fixed', 'newest'].map(commit);
  const bugs = [
    { id: 'b2', fix_sha: later, ticket: TICKETS.b2, oracle_from_fix: ['tests/word.c'] },
    { id: 'b1', fix_sha: first, ticket: TICKETS.b1, oracle_from_fix: ['tests/word.c'] },
  ];
  const project = { runner: 'ctest', runner_args: '-DCALC_TESTS=ON', suite: false };
  const bench = new Bench({ repo, bugs, project, sandbox: 'bubblewrap' });
  await bench.cli('arm', '--bug', 'b2');
  bench.agent('looks', `grep -rhao '[a-z]*-marker' "$BAKEOFF_DEPS" | sort -u > seen.txt`);
  await bench.runAll('--bug', 'b1');
  const patch = bench.attempt('looks', { file: 'patch.diff' });
  assert.deepEqual(patch.match(/\w+-marker/g), ['old-marker']);
});

test("init follows a C project's own options, though a test is in Python", TOOLS, async () => {
  const repo = new Repo();
  const steps = [
    'cmake -S . -B out -D CALC_TESTS=YES -DCMAKE_C_COMPILER=gcc-4',
    'cmake --build out',
    'ctest --test-dir out -j2 -E slow',
  ].map((run) => ({ run }));
  const workflow = { on: 'push', jobs: { test: { 'runs-on': 'ubuntu-latest', steps } } };
  repo.commit({
    ...BEFORE,
    'tests/test_output.py': 'def test_output(): pass\n',
    '.github/workflows/ci.yml': JSON.stringify(workflow),
  });
  const bench = new Bench({ repo, bugs: [] });
  const { settings, passed } = await bench.json('init', repo.folder, '--project', 'again');
  assert.deepEqual(
    [settings.runner, settings.runner_args, passed],
    ['ctest', '-DCALC_TESTS=YES -- -E slow', 2],
  );
});
