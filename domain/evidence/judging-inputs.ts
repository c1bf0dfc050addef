import { digestOf } from '../../cache/digest.ts';
import type { Inputs } from '../../cache/key.ts';
import type { TestSettings } from '../../manifest/types.ts';
import { memoize } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';

/** The oracle's content and how it is run, but not where its file lies. */
export const oracleDigest = memoize((bug: Bug): string => digestOracle(bug, bug.oracle.leaveOut));

/** The same, whichever of its tests are left out. */
export const wholeOracleDigest = memoize((bug: Bug): string => digestOracle(bug, undefined));

function digestOracle({ oracle, oracleText }: Bug, leaveOut: string[] | undefined): string {
  const { file, fromFix } = oracle;
  return digestOf({
    ...oracle,
    leaveOut,
    fromFix: fromFix.toSorted(),
    file: file && { ...file, path: oracleText },
  });
}

/** All that the manifest says of how a bug is judged. */
export const judgingInputs = memoize(
  (bug: Bug): Inputs => ({
    oracle: oracleDigest(bug),
    settings: digestOf({ ...bug.settings, tools: bug.project.tools }),
    fix_source: bug.fixSource.join(' '),
  }),
);

/** The part of that which the first step of arming rests on. */
export const provingInputs = memoize((bug: Bug): Inputs => {
  const ofSecondStep = {
    suite: undefined,
    suiteCommand: undefined,
    suiteReport: undefined,
    repeats: undefined,
  };
  return {
    ...judgingInputs(bug),
    oracle: wholeOracleDigest(bug),
    settings: digestOf({ ...bug.settings, ...ofSecondStep, tools: bug.project.tools }),
  };
});

export function runsSuite({ settings: { suite, suiteCommand, runner } }: Bug): boolean {
  return Boolean(suite && (suiteCommand ?? runner));
}

/** Only a known runner can be told which files to run. */
export function runsOnlyRelated({ suite, runner }: TestSettings): boolean {
  return suite === 'related' && runner !== undefined;
}

/** Whether the suite runs the oracle's tests too, under the same ids. */
export function isOracleInSuite(bug: Bug): boolean {
  return runsSuite(bug) && bug.settings.suiteCommand === bug.oracle.run;
}
