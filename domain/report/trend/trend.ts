import { isControl } from '../../bench/candidates.ts';
import type { Cell } from '../../bench/cell.ts';
import { groupBy } from '../../bench/maps.ts';
import type { Project } from '../../bench/project.ts';
import { type Round, readRounds, readStart } from '../../bench/rounds.ts';
import { tokensOf } from '../../evidence/cost.ts';
import { type Rate, rateOf } from '../rates.ts';
import { shortName } from '../scope.ts';
import { paymentsOf, spendOf } from '../spend.ts';
import { mean, median, rounded, sum } from '../statistics.ts';
import {
  type Contrast,
  type CostRise,
  contrastOf,
  findCostRise,
  findFall,
  type RoundResults,
} from './alarm.ts';
import { meanCost, readOutcome, resultsBy, type Scored, type Unscored } from './attempts.ts';
import {
  type Change,
  cliVersion,
  distinct,
  servedModel,
  setUpChanges,
  type TaskChanges,
  taskChanges,
} from './changes.ts';
import { noticeableFall } from './reach.ts';

export interface Trend {
  /** Whether any candidate's is raised. */
  alarm: boolean;
  candidates: CandidateTrend[];
}

export interface CandidateTrend {
  candidate: string;
  /** Whether its newest round with a result is worse by more than chance. */
  alarm: boolean;
  /** The least fall that two more rounds would show 80% of the time. Null if none would. */
  noticeable_fall_points: number | null;
  /** Oldest first. */
  rounds: RoundRow[];
}

export interface RoundRow extends RoundFigures, TaskChanges {
  changed: Change[];
  /** Null if it shares no task with an earlier round. */
  against_earlier: Contrast | null;
  /** Set if the round raised the alarm. */
  fall: Contrast | null;
  cost_rise: CostRise | null;
}

interface RoundFigures extends Rate {
  round: string;
  started_at: string | null;
  /** Cells that are outside the rate. */
  pending: number;
  interrupted: number;
  unscored: number;
  /** Why the first of them has no result. */
  reason: string | null;
  /** For a task. */
  cost_usd: number | null;
  spent_usd: number | null;
  median_seconds: number | null;
  median_tokens: number | null;
  cli_versions: string[];
  served_models: string[];
}

interface ReadRound extends Round {
  scored: Scored[];
  unscored: Unscored[];
  results: RoundResults;
}

/** From the stored evidence alone. `cells` are those of every round. */
export function readTrend(cells: Cell[], projects: Project[]): Trend {
  const ofAgents = cells.filter(({ candidate }) => !isControl(candidate));
  const candidates = [...groupBy(ofAgents, ({ candidate }) => candidate.key)].map(([key, own]) =>
    trendOf(
      key,
      readRounds(own).map((round) => readRound(round, projects)),
    ),
  );
  return { alarm: candidates.some(({ alarm }) => alarm), candidates };
}

export function newestWithResult(rounds: RoundRow[]): RoundRow | undefined {
  return rounds.findLast(({ rate }) => rate !== null);
}

function readRound(round: Round, projects: Project[]): ReadRound {
  const outcomes = round.cells.flatMap(readOutcome);
  const scored = outcomes.flatMap((one) =>
    one.state === 'scored' ? { ...one, bug: shortName(one.bug, projects) } : [],
  );
  const unscored = outcomes.flatMap((one) => (one.state === 'scored' ? [] : one));
  return { ...round, scored, unscored, results: resultsBy('task', scored) };
}

function trendOf(candidate: string, rounds: ReadRound[]): CandidateTrend {
  const withResult = (some: ReadRound[]): ReadRound[] => some.filter(({ results }) => results.size);
  const rows = rounds.map((round, index) => rowOf(withResult(rounds.slice(0, index)), round));
  return {
    candidate,
    alarm: Boolean(newestWithResult(rows)?.fall),
    noticeable_fall_points: reachOf(withResult(rounds).map(({ results }) => results)),
    rounds: rows,
  };
}

function rowOf(earlier: ReadRound[], round: ReadRound): RoundRow {
  const before = earlier.map(({ results }) => results);
  const upToNow = round.results.size > 0 ? [...before, round.results] : [];
  return {
    ...readFigures(round),
    ...taskChanges(
      earlier.map(({ scored }) => scored),
      round.scored,
    ),
    changed: setUpChanges(earlier.at(-1)?.scored ?? [], round.scored),
    against_earlier: roundedFields(contrastOf(before, [round.results])),
    fall: roundedFields(findFall(upToNow)),
    cost_rise: roundedFields(findCostRise(upToNow)),
  };
}

function roundedFields<Fields extends object>(fields: Fields | undefined): Fields | null {
  if (!fields) return null;
  const entries = Object.entries(fields).map(([name, value]) => [name, rounded(value, 6)]);
  return Object.fromEntries(entries);
}

function readFigures({ name, cells, scored, unscored }: ReadRound): RoundFigures {
  const bugs = [...resultsBy('bug', scored).values()];
  const count = (wanted: Unscored['state']): number =>
    unscored.filter(({ state }) => state === wanted).length;
  const cost = meanCost(bugs);
  return {
    round: name,
    started_at: readStart(cells) ?? null,
    ...rateOf(bugs),
    pending: count('pending'),
    interrupted: count('interrupted'),
    unscored: count('unscored'),
    reason: unscored.find(({ reason }) => reason)?.reason ?? null,
    cost_usd: cost && rounded(cost, 6),
    spent_usd: spendOf(cells.flatMap(paymentsOf)).cost_usd,
    median_seconds: median(scored.flatMap(({ attempt }) => attempt.seconds ?? [])),
    median_tokens: median(scored.flatMap(({ attempt }) => tokensOf(attempt.usage) ?? [])),
    cli_versions: distinct(scored, cliVersion),
    served_models: distinct(scored, servedModel),
  };
}

/** For later rounds like the newest. */
function reachOf(rounds: RoundResults[]): number | null {
  const newest = [...(rounds.at(-1) ?? [])];
  if (newest.length === 0) return null;
  const attemptsAt = (task: string): number =>
    sum(rounds.map((round) => round.get(task)?.trials ?? 0));
  return noticeableFall({
    tasks: newest.length,
    rate: mean(newest.map(([, { passes, trials }]) => passes / trials)),
    attempts: mean(newest.map(([task]) => attemptsAt(task))),
    trials: mean(newest.map(([, { trials }]) => trials)),
  });
}
