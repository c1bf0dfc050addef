import type { LeftOut } from '../../adapters/git/capture/left-out.ts';
import type { Result } from '../evidence/documents.ts';

const MAX_LISTED = 50;

/** What an attempt stores of the things that its patch lacks. */
export function leftOutFields(
  all: LeftOut[],
): Pick<Result, 'left_out' | 'left_out_reasons' | 'left_out_more'> {
  if (all.length === 0) return { left_out: [] };
  const listed = chooseListed(all);
  return {
    left_out: listed.map(({ path }) => path),
    left_out_reasons: Object.fromEntries(listed.map(({ path, reason }) => [path, reason])),
    ...(all.length > listed.length ? { left_out_more: all.length - listed.length } : {}),
  };
}

/** Takes from each reason in turn, so that many entries of one kind do not hide another. */
function chooseListed(all: LeftOut[]): LeftOut[] {
  const counts = new Map<string, number>();
  const ranked = all.map((entry) => {
    const rank = counts.get(entry.reason) ?? 0;
    counts.set(entry.reason, rank + 1);
    return { entry, rank };
  });
  ranked.sort((one, other) => one.rank - other.rank);
  const chosen = new Set(ranked.slice(0, MAX_LISTED).map(({ entry }) => entry));
  return all.filter((entry) => chosen.has(entry));
}
