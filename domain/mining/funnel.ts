import type { FixCommit } from './rank.ts';

/**
 * What became of a history, from all its commits down to the bugs that armed. Scripts read these
 * keys.
 */
export interface Funnel {
  scanned: number;
  /** Commits that touch both source and tests. */
  leads: number;
  tried: number;
  armed: number;
  rejected: Record<string, number>;
  set_apart: Record<string, number>;
  /** Bugs in the manifest now. */
  total: number;
  needs_review: string[];
  commits: { commit: string; subject: string; verdict: string; detail?: string }[];
}

const SET_APART = ['likely-feature', 'compile-only'];

export function emptyFunnel(total: number): Funnel {
  return {
    scanned: 0,
    leads: 0,
    tried: 0,
    armed: 0,
    total,
    rejected: {},
    set_apart: {},
    needs_review: [],
    commits: [],
  };
}

export function countCommit(
  funnel: Funnel,
  commit: FixCommit,
  verdict: string,
  detail: string | undefined,
): void {
  const [subject = ''] = commit.message.split('\n', 1);
  funnel.tried += 1;
  funnel.commits.push({ commit: commit.id, subject, verdict, detail });
  if (verdict === 'armed') {
    funnel.armed += 1;
    funnel.total += 1;
  } else {
    const tally = SET_APART.includes(verdict) ? funnel.set_apart : funnel.rejected;
    tally[verdict] = (tally[verdict] ?? 0) + 1;
  }
}
