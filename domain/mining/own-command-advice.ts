// What `init` says to a project that has a command of its own in place of a runner.

import { syntaxFor } from '../../adapters/ecosystems/index.ts';
import type { TestSettings } from '../../manifest/types.ts';
import { testMatcher } from '../judge/files/names.ts';
import type { OwnCommand } from './own-command.ts';

const REPORT_KEY = 'report: {format: junit, path: report.xml}';
const ADD_REPORT = `Make test_cmd write a JUnit or TAP report, and add the key report, as in "${REPORT_KEY}".`;
const ADD_TESTS =
  'No test file was found in the usual places. Add the key tests, with their globs.';

export const NO_RUNNER =
  'No test framework was recognised. Set project.runner in the manifest, or else test_cmd and report.';

export const OWN_COMMAND_HINTS = [
  `${REPORT_KEY} # or tap: where test_cmd writes it`,
  'tests: [...]        # globs of the test files, if they are not in test/ or tests/',
  'notes: Run the tests with `...`. # for the agent',
];

const WITHOUT_PARSER = `bakeoff has no parser for these tests, so it leaves out what needs one:
  Tickets quote the new lines of the tests. They give new names, but no signatures or observed results.
  A test that needs a new private name is not left out, and tests do not follow an attempt's renames.
  A test helper is protected only if tests or protect covers it, or test_cmd leads to it.`;

export function describeOwnCommand({ text, foundIn }: OwnCommand, hasTests: boolean): string {
  const found = `bakeoff does not know the test command of ${foundIn}, and wrote it as test_cmd:\n  ${text}`;
  return [found, ADD_REPORT, ...(hasTests ? [] : [ADD_TESTS])].join('\n');
}

/** `paths` are those of the newest commit. */
export function warnOfOwnCommand(settings: TestSettings, paths: string[]): string[] {
  if (settings.runner || !settings.suiteCommand) return [];
  const tests = paths.filter(testMatcher(settings));
  const noTests = settings.tests ? 'No file matches the key tests. Correct its globs.' : ADD_TESTS;
  return [
    !settings.suiteReport && `With no report, the whole suite counts as one test. ${ADD_REPORT}`,
    tests.length === 0 && noTests,
    tests.length > 0 && !tests.some(syntaxFor) && WITHOUT_PARSER,
  ].filter((one) => typeof one === 'string');
}
