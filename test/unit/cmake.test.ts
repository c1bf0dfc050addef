import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { plainText, readFlat } from '../../adapters/ecosystems/cmake/commands.ts';
import { readRun } from '../../adapters/ecosystems/cmake/options.ts';
import { withTestsOf } from '../../adapters/ecosystems/cmake/settings.ts';
import { isDependencyFile } from '../../adapters/ecosystems/index.ts';
import { detect } from '../../adapters/runners/detect.ts';

describe("a CMakeLists.txt with another's tests", () => {
  const loop = `foreach(one \${CASES}) add_test(\${one} run \${one}) endforeach()`;
  const helper = `function(add_case one) add_test(\${one} run) endfunction()`;
  for (const [title, own, donor, expected = donor] of [
    [
      'gets a new test, and not a new source file',
      'add_library(calc a.c)',
      'add_library(calc a.c b.c) add_executable(t tests/t.c) target_link_libraries(t calc) add_test(t t)',
      'add_library(calc a.c) add_executable(t tests/t.c) target_link_libraries(t calc) add_test(t t)',
    ],
    ['gets an entry of a list that makes tests', `set(CASES a) ${loop}`, `set(CASES a b) ${loop}`],
    ['gets a call of a function that adds a test', helper, `${helper} add_case(b)`],
    [
      'keeps the sources that it gives a test program',
      'add_executable(t a_test.c a.c mine.c)',
      'add_executable(t a_test.c b_test.c a.c theirs.c)',
      'add_executable(t a_test.c b_test.c a.c mine.c)',
    ],
    [
      'cannot disable a test',
      'add_test(t t) set_tests_properties(t PROPERTIES DISABLED 1)',
      'add_test(t t)',
    ],
    ['cannot switch off assertions', 'add_definitions(-DNDEBUG) add_test(t t)', 'add_test(t t)'],
    [
      'cannot switch them off by the build type',
      'set(CMAKE_BUILD_TYPE Release) add_test(t t)',
      'add_test(t t)',
    ],
    ['cannot put a test in a dead branch', 'if(0) add_test(t t) endif()', 'add_test(t t)'],
    ['cannot comment a test out', '#[[\nadd_test(t t)\n]] # add_test(t t)', 'add_test(t t)'],
    [
      'keeps its own edits in a block that also has tests',
      'if(UNIX) add_library(calc a.c b.c) else() endif()',
      'if(UNIX) add_library(calc a.c) add_subdirectory(tests) else() endif()',
      'if(UNIX) add_library(calc a.c b.c) add_subdirectory(tests) else() endif()',
    ],
  ]) {
    test(title, async () => {
      const commandsOf = (text) => readFlat(text).map(plainText);
      assert.deepEqual(commandsOf(await withTestsOf(own, donor)), commandsOf(expected));
    });
  }

  test('is left as written if its tests are the same', async () => {
    const own = 'add_library(calc latest.c) # mine\nADD_TEST( t  t )\n';
    assert.equal(await withTestsOf(own, 'add_library(calc a.c)\nadd_test(t t)'), own);
  });
});

describe("a job's run of CMake", () => {
  const callsOf = (...lines) =>
    lines.map((line) => ({ argv: line.split(' '), cwd: 'build', env: { CC: 'clang', A: '1' } }));

  test('is found with no call of CTest, as after `make test`', () => {
    const calls = callsOf('cmake -G Ninja .. -DA=1 -DENABLE_COVERAGE=ON', 'cmake --build .');
    assert.deepEqual(readRun(calls, 1), { cwd: '.', env: { A: '1' }, args: ['-DA=1'] });
  });

  test('is not the build of a dependency that comes first', () => {
    const calls = callsOf('cmake ../dep -DA=1', 'cmake -S.. -DB=1', 'ctest -C Debug');
    assert.equal(readRun(calls, 0), undefined);
    assert.deepEqual(readRun(calls, 1).args, ['-DB=1', '--', '-C', 'Debug']);
  });
});

test('with no CI file, the option that builds the tests is turned on', () => {
  const script = 'option(CALC_BUILD_TESTS "a (b)" OFF)\noption(NO_TESTS "")\noption(DOCS "")';
  assert.ok(isDependencyFile('CMakeLists.txt'));
  const tree = { files: new Map([['CMakeLists.txt', script]]), paths: [], cwd: '.' };
  assert.equal(detect(tree, 'tests/a.c').runner_args, '-DCALC_BUILD_TESTS=ON');
});
