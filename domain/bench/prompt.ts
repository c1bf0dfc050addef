import { sha256 } from '../../cache/digest.ts';
import type { Kind } from '../../manifest/types.ts';
import { memoize } from './maps.ts';
import type { Bug } from './project.ts';

// The prompt is in the key of every paid attempt. A change of one character here makes them all
// stale.
const OPENINGS: Record<Kind, string> = {
  fix: 'Fix the bug described below. The repository is in the current directory.',
  feature: 'Implement the change described below. The repository is in the current directory.',
};
const GOALS: Record<Kind, string> = {
  fix: 'Change the code so that the bug is gone and everything else works as before.',
  feature: 'Change the code so that it does what is described and everything else works as before.',
};
const TERMS = `Leave your changes in the
working tree. They will be judged by tests that you cannot see; changes to tests and to their configuration are not used.
Nobody can answer questions, so work until you are done.`;

/** All that an agent is told. It holds no test setting, so that fixing one costs nothing. */
export const promptOf = memoize((bug: Bug): string => {
  const closing = `${GOALS[bug.kind]} ${TERMS}`;
  const parts = [OPENINGS[bug.kind], bug.title && `# ${bug.title}`, bug.ticket, closing, bug.notes];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
});

export const promptDigest = memoize((bug: Bug): string => sha256(promptOf(bug)));

/** As in "Run the tests with `make test`". */
export function testCommandIn(notes: string | undefined): string | undefined {
  return notes?.match(/\btests\s+with\s+`([^`]+)`/)?.[1];
}
