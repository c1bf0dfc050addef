import { sha256 } from '../../cache/digest.ts';
import { memoize } from './maps.ts';
import type { Bug } from './project.ts';

// The prompt is in the key of every paid attempt. A change of one character here makes them all
// stale.
const OPENING = 'Fix the bug described below. The repository is in the current directory.';
const CLOSING = `Change the code so that the bug is gone and everything else works as before. Leave your changes in the
working tree. They will be judged by tests that you cannot see; changes to tests and to their configuration are not used.
Nobody can answer questions, so work until you are done.`;

/** All that an agent is told. It holds no test setting, so that fixing one costs nothing. */
export const promptOf = memoize((bug: Bug): string => {
  const parts = [OPENING, bug.title && `# ${bug.title}`, bug.ticket, CLOSING, bug.notes];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
});

export const promptDigest = memoize((bug: Bug): string => sha256(promptOf(bug)));

/** As in "Run the tests with `make test`". */
export function testCommandIn(notes: string | undefined): string | undefined {
  return notes?.match(/\btests\s+with\s+`([^`]+)`/)?.[1];
}
