import type { Kind } from '../../manifest/types.ts';

/** The words that would mislead if they were said of a feature. */
export interface Words {
  task: string;
  /** At the start of a heading. */
  Task: string;
  /** What a commit or a patch does. */
  change: string;
  /** A patch that passes. */
  solution: string;
  solutions: string;
  solve: string;
  solves: string;
  /** Before the date of a commit, at the start of a heading. */
  Made: string;
}

export const FIX_WORDS: Words = {
  task: 'bug',
  Task: 'Bug',
  change: 'fix',
  solution: 'fix',
  solutions: 'fixes',
  solve: 'fix',
  solves: 'fixes',
  Made: 'Fixed',
};

const GENERAL_WORDS: Words = {
  task: 'task',
  Task: 'Task',
  change: 'change',
  solution: 'solution',
  solutions: 'solutions',
  solve: 'solve',
  solves: 'solves',
  Made: 'Made',
};

export type KindCounts = Record<Kind, number>;

export function countKinds(bugs: { kind: Kind }[]): KindCounts {
  const count = (wanted: Kind): number => bugs.filter(({ kind }) => kind === wanted).length;
  return { fix: count('fix'), feature: count('feature') };
}

export function hasBothKinds({ fix, feature }: KindCounts): boolean {
  return fix > 0 && feature > 0;
}

export function wordsOfKinds({ feature }: KindCounts): Words {
  return feature > 0 ? GENERAL_WORDS : FIX_WORDS;
}

/** The words that are true of all these bugs. */
export function wordsOf(bugs: { kind: Kind }[]): Words {
  return wordsOfKinds(countKinds(bugs));
}
