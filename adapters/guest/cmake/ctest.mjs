// Asks CTest for its tests, adds single cases to them, and has it run some.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILD } from './build.mjs';

const CHOSEN = join(BUILD, 'bakeoff-chosen.txt');
const RESULTS = join(BUILD, 'bakeoff-results.xml');

const ENTITIES = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

/** In CTest's order. A test has no `command` if its program was not found. */
export function listTests(options = []) {
  const settings = { cwd: BUILD, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { stdout, stderr } = spawnSync('ctest', [...options, '--show-only=json-v1'], settings);
  const start = stdout.search(/^\{/m);
  if (start < 0) console.error(stderr);
  const { tests = [] } = start < 0 ? {} : JSON.parse(stdout.slice(start));
  return tests.map(({ name, command, properties = [] }) => ({
    name,
    command,
    properties: Object.fromEntries(properties.map((one) => [one.name, one.value])),
  }));
}

export function registerTests(tests) {
  const lines = tests.flatMap(({ name, command, properties }) => {
    const pairs = Object.entries(properties).flatMap(([key, value]) => [key, listOf(value)]);
    return [
      `add_test(${[name, ...command].map(quote).join(' ')})`,
      `set_tests_properties(${quote(name)} PROPERTIES ${pairs.map(quote).join(' ')})`,
    ];
  });
  appendFileSync(join(BUILD, 'CTestTestfile.cmake'), `\n${lines.join('\n')}\n`);
}

/** Runs the tests with these numbers, which count from 1. */
export function runTests(numbers, options) {
  rmSync(RESULTS, { force: true });
  // CTest drops the file's last character.
  writeFileSync(CHOSEN, `0,0,0,${numbers.join(',')}\n`);
  const args = [...options, '-I', CHOSEN, '--output-junit', RESULTS];
  const { stderr } = spawnSync('ctest', [...args, '--quiet'], { cwd: BUILD, encoding: 'utf8' });
  if (!existsSync(RESULTS))
    throw new Error(`CTest 3.21 or later is needed for a report. ${stderr}`);
  const entries = readFileSync(RESULTS, 'utf8').match(/<testcase .*?<\/testcase>/gs) ?? [];
  return entries.map(readResult);
}

function readResult(entry) {
  const find = (pattern) => decode(entry.match(pattern)?.[1] ?? '');
  const state = find(/^<testcase [^>]*status="(\w+)"/);
  const reason = find(/<(?:skipped|failure) message="([^"]*)"/);
  const isSkipped = state === 'disabled' || (state === 'notrun' && reason.startsWith('SKIP_'));
  const unless = isSkipped ? 'skipped' : 'failed';
  return {
    id: find(/^<testcase name="([^"]*)"/),
    status: state === 'run' ? 'passed' : unless,
    output: `${find(/<system-out>(.*)<\/system-out>/s)}\n${reason}`.trim(),
  };
}

function decode(text) {
  return text.replace(/&(\w+);/g, (whole, name) => ENTITIES[name] ?? whole);
}

function listOf(value) {
  return [value].flat().join(';');
}

function quote(text) {
  return `"${text.replace(/[\\"$]/g, '\\$&')}"`;
}
