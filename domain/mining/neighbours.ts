import { firstErrorLine } from '../../adapters/text/excerpt.ts';
import { canonical } from '../../cache/digest.ts';
import { groupBy } from '../bench/maps.ts';
import type { Adjustment, Failure, Situation } from './adjustments.ts';

const YEAR_MS = 365 * 86_400_000;
/** A quicker failure costs too little to risk a commit for. */
const SLOW_MS = 20_000;

interface Note {
  /** Commits with the same place are tested by the same runner in the same folder. */
  place: string;
  time: number;
  adjustment: Adjustment;
}

/** What worked for other commits, and which installs took long to fail. */
export class Neighbours {
  private readonly successes: Note[] = [];
  private readonly slowFailures: (Note & { failure: Failure })[] = [];

  /** Variables were for that bug alone. */
  noteSuccess(place: string, time: number, { env: _, ...adjustment }: Adjustment): void {
    this.successes.push({ place, time, adjustment });
  }

  noteFailure(
    situation: Situation,
    adjustment: Adjustment,
    failure: Failure,
    tookMs: number,
  ): void {
    if (failure.reason !== 'install-failed' || tookMs < SLOW_MS) return;
    this.slowFailures.push({ ...whereIs(situation), adjustment, failure });
  }

  /** What worked for the nearest commit, within a year. */
  carriedTo(situation: Situation): Adjustment | undefined {
    return near(this.successes, situation, YEAR_MS)[0]?.adjustment;
  }

  /**
   * A slow failure that this install would repeat. One is enough to pass over a full install. An
   * install of only the needed packages is the last resort, and must have failed twice alike.
   */
  foreseeFailure(situation: Situation, adjustment: Adjustment): Failure | undefined {
    const failures = near(this.slowFailures, situation, YEAR_MS / 2)
      .filter((note) => kindOf(note.adjustment) === kindOf(adjustment))
      .map(({ failure }) => failure);
    const isLastResort = adjustment.needed_only ?? situation.project.settings.neededOnly;
    if (!isLastResort) return failures[0];
    const alike = groupBy(failures, ({ log }) => firstErrorLine(log));
    return [...alike.values()].find(({ length }) => length > 1)?.[0];
  }
}

export function placeOf({ runner, cwd = '.' }: { runner?: string; cwd?: string } = {}): string {
  return `${runner} ${cwd}`;
}

export function whereIs({ guess, day }: Situation): Omit<Note, 'adjustment'> {
  return { place: placeOf(guess), time: Date.parse(day) };
}

/** Nearest first. */
function near<Kind extends Note>(notes: Kind[], situation: Situation, limit: number): Kind[] {
  const { place, time } = whereIs(situation);
  const distance = (note: Note): number => Math.abs(note.time - time);
  return notes
    .filter((note) => note.place === place && distance(note) <= limit)
    .sort((left, right) => distance(left) - distance(right));
}

function kindOf({ toolchain, packages_before, needed_only }: Adjustment): string {
  return canonical([toolchain, packages_before !== undefined, needed_only]);
}
