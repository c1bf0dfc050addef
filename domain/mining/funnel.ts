import type { Kind } from '../../manifest/types.ts';
import { groupBy } from '../bench/maps.ts';
import type { Size } from '../judge/size.ts';
import type { FixCommit } from './rank.ts';
import { remedyFor } from './rejections.ts';

export interface CommitRow {
  commit: string;
  subject: string;
  verdict: string;
  kind?: Kind;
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

/** What a history is likely to give, at the pace so far. Scripts read these keys. */
export interface Forecast {
  /** With those that the manifest has already. */
  tasks: Record<Kind, number>;
  /** Until the limit is reached, or the commits run out. */
  seconds_left: number;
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
  kinds: Record<Kind, number>;
  /** Those of them that are among the leads. */
  sizes: Record<Size, number>;
  needs_review: string[];
  /** The leads that were tried. */
  commits: CommitRow[];
  /** The other leads. Each one's verdict says why it was not tried. */
  untried: CommitRow[];
  /** Made once, after the first few tries. */
  forecast?: Forecast;
  /** Set if mining stopped early, because commit after commit failed in this way. */
  stopped?: RejectionGroup;
}

export function isOfOtherKind(verdict: string): boolean {
  return verdict.startsWith('likely-');
}

function isSetApart(verdict: string): boolean {
  return isOfOtherKind(verdict) || verdict === 'other-size';
}

export function emptyFunnel(listed: { kind: Kind }[]): Funnel {
  const count = (kind: Kind): number => listed.filter((bug) => bug.kind === kind).length;
  return {
    scanned: 0,
    leads: 0,
    tried: 0,
    armed: 0,
    total: listed.length,
    kinds: { fix: count('fix'), feature: count('feature') },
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
  const { verdict, kind, size } = result;
  funnel.tried += 1;
  funnel.commits.push({ ...namesOf(commit), ...result });
  if (verdict !== 'armed') {
    increase(isSetApart(verdict) ? funnel.set_apart : funnel.rejected, verdict);
    return;
  }
  funnel.armed += 1;
  funnel.total += 1;
  if (kind) funnel.kinds[kind] += 1;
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
