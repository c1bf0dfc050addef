// Builds a CMake project, runs the tests that $BAKEOFF_SELECTION names, and reports in JSON lines.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, configure, readPrograms, splitOptions } from './build.mjs';
import { listCases } from './cases.mjs';
import { listTests, registerTests, runTests } from './ctest.mjs';

const COMPILE_FAILED = 97;
const MAX_OUTPUT = 8000;

/** Stands for the whole build, so that breaking a program which no test runs counts too. */
const BUILD_ID = 'cmake --build';

/** One test may take this share of the run's time, so that a few can hang and the rest still run. */
const TIME_SHARE = 1 / 5;

/** With these, a program's run is judged as a whole, and cannot be split into cases. */
const WHOLE_RUN = /^(WILL_FAIL|DISABLED|FIXTURES_(SETUP|CLEANUP)|PASS_REGULAR_EXPRESSION)$/;

const { BAKEOFF_REPORT, BAKEOFF_SELECTION, BAKEOFF_TIMEOUT = 600 } = process.env;
const options = splitOptions(process.argv.slice(2));
const configuration = valuesOf(options.ctest, /^(-C|--build-config)$/).flatMap((one) => [
  '-C',
  one,
]);

function main() {
  const selection = JSON.parse(BAKEOFF_SELECTION);
  const { isBuilt, tests, programs } = buildOnce();
  const chosen = choose(tests, programs, selection);
  const runnable = chosen.filter(({ isMissing }) => !isMissing);
  const results = runnable.length > 0 ? runChosen(runnable) : [];
  const unloaded = chosen.filter(({ isMissing }) => isMissing).map(({ name }) => name);
  const hasFailed = results.some(({ status }) => status === 'failed');
  const isWhole = selection.files.length === 0 && !selection.match && !selection.ids;
  if (tests.length > 0 && (isWhole || selection.ids?.includes(BUILD_ID)))
    results.push({ id: BUILD_ID, status: isBuilt ? 'passed' : 'failed' });

  const lines = [...results, ...unloaded.map((name) => ({ broken: true, unloaded: name }))];
  const report = [...lines, { done: true }].map((line) => `${JSON.stringify(line)}\n`);
  writeFileSync(BAKEOFF_REPORT, report.join(''));
  const didNotCompile = !isBuilt && (isWhole || unloaded.length > 0 || results.length === 0);
  return didNotCompile ? COMPILE_FAILED : Number(hasFailed);
}

/** A workspace's tree does not change between its runs. A build that failed is tried again. */
function buildOnce() {
  const record = `${BAKEOFF_REPORT}.built`;
  if (existsSync(record)) return JSON.parse(readFileSync(record, 'utf8'));
  if (!configure(options.cmake)) return { isBuilt: false, tests: [], programs: [] };
  const programs = readPrograms();
  const isBuilt = build() && buildLeftOut(programs);
  if (listTests(configuration).length === 0) registerTests(findUnregistered(programs));
  const built = { isBuilt, programs, tests: findTests(programs) };
  if (isBuilt) writeFileSync(record, JSON.stringify(built));
  return built;
}

/** Some projects keep their test programs out of the default target. */
function buildLeftOut(programs) {
  const isComplete = () => !listTests(configuration).some(isMissing);
  if (isComplete()) return true;
  const built = programs.filter(({ path }) => !existsSync(path)).map(({ name }) => build(name));
  return built.every(Boolean) || isComplete();
}

/** For a project that runs its GoogleTest or Catch2 programs without CTest. */
function findUnregistered(programs) {
  const cwd = process.cwd();
  return programs
    .filter(({ path }) => existsSync(path) && listCases(path, { cwd }).length > 0)
    .map(({ name, path }) => ({ name, command: [path], properties: { WORKING_DIRECTORY: cwd } }));
}

function isMissing({ command, properties }) {
  return !command && !properties.DISABLED;
}

/** The project's tests, each split into its cases if it has any, with CTest's number for each. */
function findTests(programs) {
  const all = listTests(configuration);
  const wanted = new Set(listTests(options.ctest).map(({ name }) => name));
  const own = all
    .map((test, index) => ({ ...test, number: index + 1, isMissing: isMissing(test) }))
    .filter(({ name }) => wanted.has(name))
    .map((test) => ({ ...test, files: filesNamedBy(test) }));
  const tests = own.flatMap((test) => splitIntoCases(test, programs));
  const cases = tests.filter(({ number }) => number === undefined);
  registerTests(cases);
  for (const [index, one] of cases.entries()) one.number = all.length + index + 1;
  return tests;
}

function filesNamedBy({ command = [], properties }) {
  return command.map((word) => resolve(properties.WORKING_DIRECTORY ?? '.', word));
}

/** A test that gives its program arguments is a single case already, or has chosen its own. */
function splitIntoCases(test, programs) {
  const { files, properties } = test;
  const isBare = files.length === 1 && programs.some(({ path }) => path === files[0]);
  if (!isBare || Object.keys(properties).some((name) => WHOLE_RUN.test(name))) return [test];
  const variables = (properties.ENVIRONMENT ?? []).map((pair) => pair.split(/=(.*)/s, 2));
  const env = { ...process.env, ...Object.fromEntries(variables) };
  const cases = listCases(files[0], { cwd: properties.WORKING_DIRECTORY, env });
  if (cases.length === 0) return [test];
  return cases.map((one) => ({
    name: `${test.name}::${one.name}`,
    command: [files[0], one.argument],
    properties: { ...one.properties, ...properties },
    files,
  }));
}

function choose(tests, programs, { files, match, ids }) {
  if (ids) {
    const owners = ids.map((id) => id.split('::')[0]);
    return tests.filter(({ name }) => ids.includes(name) || owners.includes(name));
  }
  const ofFiles = files.map((file) => testsOfFile(resolve(file), tests, programs));
  const isKnown = files.length > 0 && ofFiles.every((found) => found.length > 0);
  const found = isKnown ? [...new Set(ofFiles.flat())] : tests;
  return found.filter((test) => !match || test.isMissing || new RegExp(match).test(test.name));
}

/** Those that run a program which is compiled from the file. */
function testsOfFile(file, tests, programs) {
  const paths = programs.filter(({ sources }) => sources.includes(file)).map(({ path }) => path);
  // CTest does not say which program a test lacks.
  const isUnbuilt = paths.some((path) => !existsSync(path));
  return tests.filter((test) =>
    test.isMissing ? isUnbuilt : test.files.some((path) => paths.includes(path)),
  );
}

function runChosen(tests) {
  const [limit = String(Math.ceil(BAKEOFF_TIMEOUT * TIME_SHARE))] = valuesOf(
    options.ctest,
    /^--timeout$/,
  );
  const numbers = tests.map(({ number }) => number);
  const results = runTests(numbers, [...configuration, '--timeout', limit]);
  return results.map(({ id, status, output }) => {
    console.log(`${status}: ${id}`);
    if (status !== 'failed') return { id, status };
    const trace = output.slice(-MAX_OUTPUT);
    console.log(trace);
    return { id, status, failure: { message: '', trace } };
  });
}

function valuesOf(words, flag) {
  return words.filter((_, index) => flag.test(words[index - 1] ?? ''));
}

process.exitCode = main();
