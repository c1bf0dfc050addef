import { digestOf } from '../../cache/digest.ts';
import type { Inputs } from '../../pipeline/key.ts';
import type { Bug } from '../bench/project.ts';
import { remember } from '../bench/remember.ts';

/** The oracle's content and how it is run, but not where its file lies. */
export const oracleDigest = remember((bug: Bug): string => {
  const { file, fromFix } = bug.oracle;
  return digestOf({
    ...bug.oracle,
    fromFix: fromFix.toSorted(),
    file: file && { ...file, path: bug.oracleText },
  });
});

/** All that the manifest says of how a bug is judged. */
export const judgingInputs = remember(
  (bug: Bug): Inputs => ({
    oracle: oracleDigest(bug),
    settings: digestOf({ ...bug.settings, tools: bug.project.tools }),
    fix_source: bug.fixSource.join(' '),
  }),
);
