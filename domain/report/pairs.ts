import { counted } from '../bench/words.ts';
import type { TrialsByBug } from './rates.ts';
import { rounded, SIGNIFICANCE, signTest } from './statistics.ts';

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

export function pairsOf(candidates: [key: string, TrialsByBug][], isTestValid = true): Pair[] {
  const count = (candidates.length * (candidates.length - 1)) / 2;
  return candidates.flatMap((first, index) =>
    candidates.slice(index + 1).map((second) => compare(first, second, count, isTestValid)),
  );
}

function compare(
  [a, ofA]: [string, TrialsByBug],
  [b, ofB]: [string, TrialsByBug],
  pairs: number,
  isTestValid: boolean,
): Pair {
  const signs = [...ofA].flatMap(([bug, own]) => {
    const other = ofB.get(bug);
    return other ? Math.sign(own.passes * other.trials - other.passes * own.trials) : [];
  });
  const [wins = 0, losses = 0, ties = 0] = [1, -1, 0].map(
    (wanted) => signs.filter((sign) => sign === wanted).length,
  );
  const p = signTest(wins, losses);
  const corrected = Math.min(1, p * pairs);
  const [ahead, behind] = wins >= losses ? [a, b] : [b, a];
  const winner = isTestValid && corrected < SIGNIFICANCE ? ahead : null;
  const shared = counted(signs.length, 'shared bug');
  const won = Math.max(wins, losses);
  const lost = Math.min(wins, losses);
  const record = `${ahead} won ${won} and lost ${lost} of ${shared}`;
  const doubt = isTestValid ? `${a} or ${b}: cannot tell yet; ` : '';
  const sentence = winner ? `${ahead} fixes more than ${behind}: ${record}.` : `${doubt}${record}.`;
  return {
    a,
    b,
    wins,
    losses,
    ties,
    p: isTestValid ? rounded(p, 8) : null,
    p_corrected: isTestValid ? rounded(corrected, 8) : null,
    winner,
    sentence,
  };
}

/** Who fixes most, by the sign tests. `ranked` are the candidates that have a rate, best first. */
export function conclusionOf(ranked: string[], pairs: Pair[]): string {
  const [best] = ranked;
  if (!best) return 'No agent has a scored attempt yet.';
  if (ranked.length === 1)
    return `Only ${best} has been scored, so there is nothing to compare it with.`;
  const beaten = (key: string): string[] =>
    pairs.filter(({ winner }) => winner === key).map(({ a, b }) => (a === key ? b : a));
  const overallWinner = ranked.find((key) => beaten(key).length === ranked.length - 1);
  if (overallWinner) return `${overallWinner} fixes more of these bugs than any other candidate.`;
  const close = ranked.slice(1).filter((key) => !beaten(best).includes(key));
  const clear =
    beaten(best).length > 0 ? ` ${best} does fix more than ${beaten(best).join(', ')}.` : '';
  const reason = `these bugs do not separate ${best} from ${close.join(', ')}`;
  return `We cannot tell yet which fixes most: ${reason}.${clear}`;
}
