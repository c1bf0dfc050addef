// Runs one tape file, and writes one JSON line for each test. Tape's own TAP shares stdout with what tests print.
const { appendFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { resolve } = require('node:path');
const describeFailure = require('./describe-failure.cjs');

// Tape has no hooks, so projects write them as tests.
const HOOK = /^(set ?up|tear ?down|clean ?up|before|after)\b/i;

const [file, match, onlyTitles] = process.argv.slice(2);
const write = (line) => appendFileSync(process.env.BAKEOFF_REPORT, `${JSON.stringify(line)}\n`);
const tape = createRequire(resolve(file))('tape');
const tests = new Map();
let isFinished = false;
let thrown;

function follow(row) {
  if (row.type === 'test') {
    const titles = [...(tests.get(row.parent)?.titles ?? []), row.name];
    tests.set(row.id, { titles, status: row.skip ? 'skipped' : 'passed' });
  }
  const test = tests.get(row.test);
  if (test && row.type === 'assert' && !row.ok && !row.todo) {
    console.error(`✗ ${test.titles.join(' > ')}: ${row.name}`, {
      expected: row.expected,
      actual: row.actual,
    });
    test.status = 'failed';
    test.failure ??= failureOf(row);
    process.exitCode = 1;
  }
  if (test && row.type === 'end') end(test);
}

function end(test) {
  test.hasEnded = true;
  const title = test.titles.join(' > ');
  if (new RegExp(match).test(title))
    write({ id: `${file}::${title}`, status: test.status, failure: test.failure });
}

/** Tape does not catch what a test throws. It ends the process, within that test and its parents. */
function failRunningTests() {
  const running = [...tests.values()].filter(({ hasEnded }) => !hasEnded).reverse();
  for (const test of running)
    end({ ...test, status: 'failed', failure: test.failure ?? describeFailure(thrown.error) });
}

/** Tape's own error has the assertion's title as its message, and a thrown one is `actual`. */
function failureOf(row) {
  const error = row.actual instanceof Error ? row.actual : '';
  return { ...describeFailure(error, row), trace: `${row.at}\n${row.error?.stack}` };
}

/** Tape has no filter of its own. It starts its tests only after the file has loaded. */
function skipAllBut(titles) {
  for (const test of tape.getHarness()._tests ?? []) {
    const isWanted = titles.some((title) => `${title} > `.startsWith(`${test.name} > `));
    if (!isWanted && !HOOK.test(test.name)) test._skip = true;
  }
}

tape.createStream({ objectMode: true }).on('data', follow);
tape.onFinish(() => {
  isFinished = true;
});
process.on('uncaughtExceptionMonitor', (error) => {
  thrown = { error };
});
// Tape's own exit handler ends the process, so this one must come first.
process.prependListener('exit', () => {
  if (thrown && !isFinished) failRunningTests();
  write(isFinished ? { done: true } : { broken: true, unloaded: file });
});
require(resolve(file));
if (onlyTitles) skipAllBut(JSON.parse(onlyTitles));
