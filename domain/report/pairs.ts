import { counted } from '../bench/words.ts';
import { type Entrant, withLostAsFailed } from './decision/outcomes.ts';
import { rounded, SIGNIFICANCE, signTest } from './statistics.ts';
import { FIX_WORDS, type Words } from './wording.ts';

export const LOST_CELLS_MAY_EXPLAIN = "the leader's lost cells may explain that";

/** Two candidates on the bugs that both attempted. Wins are those of `a`. */
export interface Pair {
  a: string;
  b: string;
  wins: number;
  losses: number;
  ties: number;
  /** Null if a run stopped early by its results. */
  p: number | null;
  /** By Bonferroni's correction for the number of pairs. */
  p_corrected: number | null;
  winner: string | null;
  sentence: string;
}

interface Tally {
  wins: number;
  losses: number;
  ties: number;
}

export function pairsOf(entrants: Entrant[], isTestValid = true, words = FIX_WORDS): Pair[] {
  const count = (entrants.length * (entrants.length - 1)) / 2;
  return entrants.flatMap((first, index) =>
    entrants.slice(index + 1).map((second) => pairOf(first, second, count, isTestValid, words)),
  );
}

/** `pairs` is how many are tested. A win must stand with the winner's lost cells as failures too. */
export function pairOf(
  first: Entrant,
  second: Entrant,
  pairs: number,
  isTestValid: boolean,
  words: Words,
): Pair {
  const { wins, losses, ties } = tallyOf(first, second);
  const p = signTest(wins, losses);
  const [ahead, behind] = wins >= losses ? [first, second] : [second, first];
  const beatsOther = (one: Entrant): boolean => {
    const tally = tallyOf(one, behind);
    return tally.wins > tally.losses && signTest(tally.wins, tally.losses) * pairs < SIGNIFICANCE;
  };
  const isSignificant = isTestValid && beatsOther(ahead);
  const stands = isSignificant && beatsOther(withLostAsFailed(ahead, [behind]));
  const shared = counted(wins + losses + ties, `shared ${words.task}`);
  const record = `${ahead.key} won ${Math.max(wins, losses)} and lost ${Math.min(wins, losses)} of ${shared}`;
  const doubt = isTestValid ? `${first.key} or ${second.key}: cannot tell yet; ` : '';
  const caveat = isSignificant ? `, but ${LOST_CELLS_MAY_EXPLAIN}` : '';
  return {
    a: first.key,
    b: second.key,
    wins,
    losses,
    ties,
    p: isTestValid ? rounded(p, 8) : null,
    p_corrected: isTestValid ? rounded(Math.min(1, p * pairs), 8) : null,
    winner: stands ? ahead.key : null,
    sentence: stands
      ? `${ahead.key} ${words.solves} more than ${behind.key}: ${record}.`
      : `${doubt}${record}${caveat}.`,
  };
}

function tallyOf(first: Entrant, second: Entrant): Tally {
  const signs = [...first.outcomes].flatMap(([bug, own]) => {
    const other = second.outcomes.get(bug);
    return other ? Math.sign(own.solved - other.solved) : [];
  });
  const count = (wanted: number): number => signs.filter((sign) => sign === wanted).length;
  return { wins: count(1), losses: count(-1), ties: count(0) };
}

/** Who fixes most, by the sign tests. `ranked` are the candidates that have a rate, best first. */
export function conclusionOf(ranked: string[], pairs: Pair[], words = FIX_WORDS): string {
  const [best] = ranked;
  if (!best) return 'No agent has a scored attempt yet.';
  if (ranked.length === 1)
    return `Only ${best} has been scored, so there is nothing to compare it with.`;
  const beaten = (key: string): string[] =>
    pairs.filter(({ winner }) => winner === key).map(({ a, b }) => (a === key ? b : a));
  const overallWinner = ranked.find((key) => beaten(key).length === ranked.length - 1);
  if (overallWinner)
    return `${overallWinner} ${words.solves} more of these ${words.task}s than any other candidate.`;
  const close = ranked.slice(1).filter((key) => !beaten(best).includes(key));
  const clear =
    beaten(best).length > 0
      ? ` ${best} does ${words.solve} more than ${beaten(best).join(', ')}.`
      : '';
  const reason = `these ${words.task}s do not separate ${best} from ${close.join(', ')}`;
  return `We cannot tell yet which ${words.solves} most: ${reason}.${clear}`;
}
