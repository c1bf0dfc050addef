import { groupBy } from '../bench/maps.ts';
import type { Size } from '../judge/size.ts';
import type { FixCommit } from './rank.ts';
import { remedyFor } from './rejections.ts';

export interface CommitRow {
  commit: string;
  subject: string;
  verdict: string;
  size?: Size;
  detail?: string;
  /** Its first error line, and what to do about it. */
  error?: string;
  remedy?: string;
}

/** Rejected commits with the same verdict and first error line. */
export interface RejectionGroup {
  verdict: string;
  error: string | null;
  remedy: string;
  commits: string[];
}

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
  /** Those of them that are among the leads. */
  sizes: Record<Size, number>;
  needs_review: string[];
  /** The leads that were tried. */
  commits: CommitRow[];
  /** The other leads. Each one's verdict says why it was not tried. */
  untried: CommitRow[];
  /** Set if mining stopped early, because commit after commit failed in this way. */
  stopped?: RejectionGroup;
}

function isSetApart(verdict: string): boolean {
  return verdict.startsWith('likely-') || verdict === 'compile-only' || verdict === 'other-size';
}

export function emptyFunnel(total: number): Funnel {
  return {
    scanned: 0,
    leads: 0,
    tried: 0,
    armed: 0,
    total,
    sizes: { small: 0, medium: 0, large: 0 },
    rejected: {},
    set_apart: {},
    needs_review: [],
    commits: [],
    untried: [],
  };
}

export function countTried(
  funnel: Funnel,
  commit: FixCommit,
  result: Omit<CommitRow, 'commit' | 'subject'>,
): void {
  const { verdict, size } = result;
  funnel.tried += 1;
  funnel.commits.push({ ...namesOf(commit), ...result });
  if (verdict !== 'armed') {
    increase(isSetApart(verdict) ? funnel.set_apart : funnel.rejected, verdict);
    return;
  }
  funnel.armed += 1;
  funnel.total += 1;
  if (size) funnel.sizes[size] += 1;
}

export function countUntried(funnel: Funnel, commit: FixCommit, verdict: string): void {
  funnel.untried.push({ ...namesOf(commit), verdict });
  if (isSetApart(verdict)) increase(funnel.set_apart, verdict);
}

function increase(counts: Record<string, number>, name: string): void {
  counts[name] = (counts[name] ?? 0) + 1;
}

function namesOf({ id, message }: FixCommit): Pick<CommitRow, 'commit' | 'subject'> {
  return { commit: id, subject: message.split('\n', 1)[0] ?? '' };
}

/** The largest first. */
export function groupRejections({ commits }: Funnel): RejectionGroup[] {
  const rejected = commits.filter(({ verdict }) => verdict !== 'armed' && !isSetApart(verdict));
  const groups = groupBy(rejected, ({ verdict, error }) => `${verdict} ${error}`);
  return [...groups.values()]
    .map((rows) => {
      const { verdict = '', error = null, remedy = remedyFor(verdict) } = rows[0] ?? {};
      return { verdict, error, remedy, commits: rows.map(({ commit }) => commit) };
    })
    .sort((left, right) => right.commits.length - left.commits.length);
}

/** At the pace so far: until the limit is reached, or the commits run out. */
export function estimateSecondsLeft(
  funnel: Funnel,
  now: { seconds: number; room: number; waiting: number },
): number {
  const triesForRoom = funnel.armed > 0 ? (now.room * funnel.tried) / funnel.armed : Infinity;
  return (Math.max(0, Math.min(triesForRoom, now.waiting)) * now.seconds) / funnel.tried;
}
