// Whether a command's output shows that tests ran. Agents run them in their own way, with no
// report file, so this goes by what the runners print.

import { anyOf } from '../../../adapters/text/regexp.ts';

const PASSED = inLines(
  /\b[1-9]\d* (?:tests? )?(?:passed|passing)\b/,
  /^(?:#|ℹ) pass +[1-9]/,
  /^ok \d+ /,
  /^ok[ \t]+\S+[ \t]+(?:[\d.]+s|\(cached\))/,
  /^[ \t]*--- PASS: /,
  /^Ran [1-9]\d* tests? in .*\r?\n\r?\nOK/,
  /Tests run: [1-9]\d*, Failures: 0, Errors: 0/,
);

const FAILED = inLines(
  /^[= ]*[1-9]\d* failed\b/,
  /^[ \t]*Tests:? +[1-9]\d* failed/,
  /^[ \t]*[1-9]\d* (?:failing|tests? failed)/,
  /^(?:#|ℹ) fail +[1-9]/,
  /^[ \t]*--- FAIL: /,
  /^test result: FAILED/,
  /^AssertionError\b/,
  /^Ran [1-9]\d* tests? in /,
  /Tests run: [1-9]/,
  /^[1-9]\d* (?:tests? completed|examples?), \d+ fail/,
);

/** Runners count a file that does not load, or a set-up that fails, as a failed test. */
const FAILED_BEFORE_TEST = inLines(
  /unittest\.loader\._FailedTest|, in setUp(?:Class|Module)?$/,
  /"before (?:all|each)" hook|failureType: 'hookFailed'/,
  /^(?:not ok \d+ -|✖) \S+\.[cm]?[jt]sx?(?: \(|$)/,
  /Failed to load ApplicationContext|ExceptionInInitializerError|\.setUp\b/,
);

export function showsTestsRan(output: string): boolean {
  return PASSED.test(output) || (FAILED.test(output) && !FAILED_BEFORE_TEST.test(output));
}

function inLines(...patterns: RegExp[]): RegExp {
  return new RegExp(anyOf(...patterns), 'm');
}
