import { groupBy } from '../../bench/maps.ts';
import type { Obstacle } from './activity.ts';
import { oneLine } from './cause.ts';
import { describeMissing, keyOf, type Missing } from './missing.ts';
import { readActivity, type Scored } from './stored.ts';

/** An error that many attempts met, whether or not they got past it. */
export interface RecurringError extends Pick<Missing, 'kind' | 'name'> {
  /** In our words. */
  error: string;
  /** As a transcript has it. */
  evidence: string;
  attempts: number;
  /** How many of those never got the tests to run for it. */
  blocked: number;
  /** The line for `notes` or AGENTS.md. */
  note: string;
}

const FEWEST_ATTEMPTS = 3;
const MOST_ERRORS = 8;

export function findRecurringErrors(scored: Scored[]): RecurringError[] {
  const obstacles = scored.flatMap((one) => readActivity(one).obstacles);
  return [...groupBy(obstacles, keyOf).values()]
    .filter((same) => same.length >= FEWEST_ATTEMPTS)
    .sort((left, right) => right.length - left.length)
    .slice(0, MOST_ERRORS)
    .flatMap(rowOf);
}

function rowOf(same: Obstacle[]): RecurringError[] {
  const example = same.find(({ replacement }) => replacement) ?? same[0];
  if (!example) return [];
  const row = {
    kind: example.kind,
    name: example.name,
    error: describeMissing(example),
    evidence: oneLine(example.line),
    attempts: same.length,
    blocked: same.filter(({ blocked }) => blocked).length,
    note: noteFor(example),
  };
  return [row];
}

function noteFor({ kind, name, replacement }: Obstacle): string {
  if (replacement) return `Use \`${replacement}\`: there is no \`${name}\` here.`;
  if (kind === 'program') return `\`${name}\` is not installed here, so do not call it.`;
  const rest = 'Run only the tests that do not need it.';
  if (kind === 'package') return `The package \`${name}\` is not installed here. ${rest}`;
  return `${name || 'The service that some tests connect to'} is not running here. ${rest}`;
}
