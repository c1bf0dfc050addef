import { digestOf } from '../../cache/digest.ts';
import type { Inputs } from '../../cache/key.ts';
import { memoize } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';

/** The oracle's content and how it is run, but not where its file lies. */
export const oracleDigest = memoize((bug: Bug): string => {
  const { file, fromFix } = bug.oracle;
  return digestOf({
    ...bug.oracle,
    fromFix: fromFix.toSorted(),
    file: file && { ...file, path: bug.oracleText },
  });
});

/** All that the manifest says of how a bug is judged. */
export const judgingInputs = memoize(
  (bug: Bug): Inputs => ({
    oracle: oracleDigest(bug),
    settings: digestOf({ ...bug.settings, tools: bug.project.tools }),
    fix_source: bug.fixSource.join(' '),
  }),
);
