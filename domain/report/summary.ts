import type { Kind } from '../../manifest/types.ts';
import { type Candidate, isControl } from '../bench/candidates.ts';
import { type Cell, FIRST_ROUND } from '../bench/cell.ts';
import { groupBy } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';
import { idOf, titleOf } from '../bench/projects.ts';
import { roundsSentence } from '../bench/rounds.ts';
import { type Evidence, readEvidence } from '../evidence/cell-state.ts';
import { patchNotesJson } from '../evidence/patch-notes.ts';
import { type BugRow, readBugRow } from './bug-row.ts';
import { relatedOnlySentence, suiteOffSentence } from './caveats.ts';
import { controlsSentence } from './controls.ts';
import { type CountedDecision, decideOn } from './decision/counts.ts';
import { countSkippedCells } from './decision/early-stop.ts';
import { entrantOf } from './decision/outcomes.ts';
import { earlyStopSentence } from './decision/sentences.ts';
import { readPassedShare } from './fail-to-pass.ts';
import { type Figures, figuresOf, rollupOf } from './figures.ts';
import { withLadders } from './ladders/ladders.ts';
import type { Ladders } from './ladders/standing.ts';
import { conclusionOf, type Pair, pairsOf } from './pairs.ts';
import { powerSentence } from './power.ts';
import { resultOf } from './results.ts';
import { findSaturation } from './saturation.ts';
import { type Recorded, readRecorded, type Scope } from './scope.ts';
import {
  type CandidateRow,
  candidateRow,
  type Period,
  type ProjectRow,
  periodOf,
  projectRow,
} from './set-up.ts';
import { trendWarnings } from './trend/sentences.ts';
import { readTrend, type Trend } from './trend/trend.ts';
import { useSentence } from './use.ts';
import { readCause } from './why/cause.ts';
import { readWhy, type Why } from './why/why.ts';
import { countKinds, type KindCounts, type Words, wordsOf } from './wording.ts';

/** All that the reports say. It is summary.json as it stands. */
export interface Summary extends Results {
  why: Why;
}

/** What can be said without the causes, which take reading every transcript. */
interface Results extends CountedDecision, Ladders, SignTests {
  /** An id, or a comma list of them. */
  project: string;
  headline: string;
  /** What is wrong with the bench as a whole. */
  warnings: string[];
  projects: ProjectRow[];
  /** How many of the report's bugs are of each kind, attempted or not. */
  kinds: KindCounts;
  candidates: CandidateRow[];
  /** When the attempts were made. */
  period: Period | null;
  /** Agents by their rate, and then the controls. */
  ranking: string[];
  rollup: { by_candidate: Record<string, Figures> };
  bugs: BugRow[];
  /** The scored and pending cells, each as in its result file, with its flags and its review. */
  cells: object[];
  /** The cells that are outside every rate. */
  unscored: UnscoredRow[];
  /** Only if a round has been named. */
  trend?: Trend;
}

interface SignTests {
  /** Which agent is proved to fix most. */
  verdict: string;
  power: string;
  pairs: Pair[];
  /** Whether `run --until-decided` left cells that nobody has driven since. */
  stopped_early: boolean;
}

interface UnscoredRow {
  project: string;
  bug: string;
  kind: Kind;
  candidate: string;
  trial: number;
  round?: string;
  state: string;
  changed: string[];
}

export interface Report<Content = Summary> extends Recorded {
  summary: Content;
  evidence: Evidence[];
  byBug: Map<Bug, Evidence[]>;
}

export type ReportWithoutCauses = Report<Results>;

interface RankedCandidate {
  candidate: Candidate;
  evidence: Evidence[];
  figures: Figures;
}

const REHEARSALS = 'The rehearsals here are scripts, and say nothing of any model.';

export function readReport(scope: Scope): Report {
  return withCauses(readReportWithoutCauses(scope));
}

export function readReportWithoutCauses(scope: Scope): ReportWithoutCauses {
  const recorded = readRecorded(scope);
  const evidence = recorded.cells.flatMap((cell) => readEvidence(cell) ?? []);
  return reportOf(scope, recorded, evidence);
}

/** The report on a part of what `whole` is about, without reading the evidence again. */
export function partOf(whole: Report, scope: Scope): Report {
  const bugs = new Set(scope.bugs);
  const isInPart = ({ bug }: Cell): boolean => bugs.has(bug);
  const recorded = {
    cells: whole.cells.filter(isInPart),
    ofEveryRound: whole.ofEveryRound.filter(isInPart),
    roundFor: whole.roundFor,
  };
  const evidence = whole.evidence.filter(({ cell }) => isInPart(cell));
  const part = reportOf(scope, recorded, evidence);
  return withCauses(part);
}

export function withCauses(report: ReportWithoutCauses): Report {
  const { summary, evidence } = report;
  const causes = evidence.filter(({ quality }) => quality).map(readCause);
  const cells = summary.cells.map((row, index) => ({ ...row, cause: causes[index] }));
  const unscored = summary.unscored.map((row) => ({ ...row, cause: null }));
  return { ...report, summary: { ...summary, cells, unscored, why: readWhy(evidence) } };
}

function reportOf(scope: Scope, recorded: Recorded, evidence: Evidence[]): ReportWithoutCauses {
  const { projects, bugs, candidates, matrix } = scope;
  const scored = withoutControls(evidence).filter(({ state }) => state === 'scored');
  const agents = new Set(scored.map(({ cell }) => cell.candidate));
  const byBug = groupBy(evidence, ({ cell }) => cell.bug);
  const rows = new Map([...byBug].map(([bug, own]) => [bug, readBugRow(bug, own, agents.size)]));
  const ranked = rank(recorded, evidence, rows, bugs.length);
  const skipped = countSkippedCells(bugs, candidates, recorded.roundFor);
  const hasRounds = recorded.ofEveryRound.some(({ round }) => round);
  const trend = hasRounds && readTrend(recorded.ofEveryRound, projects);
  const words = wordsOf(bugs);
  const candidateRows = ranked.map((one) => candidateRow(one.candidate, one.evidence));
  const warnings = [
    ...(trend ? trendWarnings(trend) : []),
    skipped > 0 && earlyStopSentence(skipped),
    suiteOffSentence([...rows.values()], words),
    relatedOnlySentence([...rows.keys()], words),
    findSaturation(evidence, rows, words),
    ...candidateRows.flatMap(neverUsedSentences),
  ];
  const decision = withLadders(
    decideOn(evidence, matrix.decision, words),
    evidence,
    matrix.decision,
    words,
  );
  const controls = controlsSentence(evidence, words);
  if (controls) decision.advice.push(controls);
  if (ranked.some(({ figures }) => figures.kind === 'rehearsal')) decision.advice.push(REHEARSALS);
  if (trend) decision.advice.push(reportedRoundsSentence(recorded, scope));
  const summary: Results = {
    ...decision,
    project: idOf(projects),
    headline: headlineOf(titleOf(projects), evidence),
    ...signTestsOf(ranked, skipped > 0, words),
    warnings: warnings.filter((warning) => typeof warning === 'string'),
    projects: projects.map((project) => projectRow(project, bugs)),
    kinds: countKinds(bugs),
    candidates: candidateRows,
    period: periodOf(withoutControls(evidence)),
    ranking: ranked.map(({ candidate }) => candidate.key),
    rollup: {
      by_candidate: Object.fromEntries(ranked.map((one) => [one.candidate.key, one.figures])),
    },
    bugs: [...rows.values()],
    cells: evidence.filter(({ quality }) => quality).map(cellRow),
    unscored: evidence.filter(({ quality }) => !quality).map(unscoredRow),
    ...(trend && { trend }),
  };
  return { summary, ...recorded, evidence, byBug };
}

function reportedRoundsSentence({ cells }: Recorded, { round = FIRST_ROUND }: Scope): string {
  const named = roundsSentence(cells) ?? `This is round ${round}.`;
  return `${named} Other rounds count only in the trend and in what was spent in all.`;
}

function neverUsedSentences({ key, tool_use: rows = [] }: CandidateRow): string[] {
  return rows.filter(({ used }) => used === 0).map((row) => useSentence(key, row));
}

function rank(
  { cells, ofEveryRound }: Recorded,
  evidence: Evidence[],
  rows: Map<Bug, BugRow>,
  bugCount: number,
): RankedCandidate[] {
  const byCandidate = groupBy(evidence, ({ cell }) => cell.candidate);
  const paidFor = groupBy(ofEveryRound, (cell) => cell.candidate);
  const ranked = [...new Set(cells.map((cell) => cell.candidate))].map((candidate) => {
    const own = byCandidate.get(candidate) ?? [];
    return {
      candidate,
      evidence: own,
      figures: figuresOf(candidate, paidFor.get(candidate) ?? [], own, rows, bugCount),
    };
  });
  const sortKey = ({ candidate, figures }: RankedCandidate): number =>
    (figures.rate ?? -1) - (isControl(candidate) ? 3 : 0);
  return ranked.sort(
    (left, right) =>
      sortKey(right) - sortKey(left) || (left.candidate.key < right.candidate.key ? -1 : 1),
  );
}

function signTestsOf(ranked: RankedCandidate[], stoppedEarly: boolean, words: Words): SignTests {
  const rated = ranked
    .filter(({ candidate, figures }) => !isControl(candidate) && figures.rate !== null)
    .map(({ candidate, evidence }) => entrantOf(candidate.key, evidence));
  const pairs = pairsOf(rated, !stoppedEarly, words);
  const bugs = new Set(rated.flatMap(({ outcomes }) => [...outcomes.keys()]));
  return {
    verdict: conclusionOf(
      rated.map(({ key }) => key),
      pairs,
      words,
    ),
    power: powerSentence(bugs.size, rated.length, words),
    pairs,
    stopped_early: stoppedEarly,
  };
}

/** It counts the controls only where no agent has been tried. */
function headlineOf(title: string, evidence: Evidence[]): string {
  const ofAgents = withoutControls(evidence);
  const { solved, attempted, pending } = rollupOf(ofAgents.length > 0 ? ofAgents : evidence);
  const pendingNote = pending ? `; ${pending} pending` : '';
  return `${title} bake-off: ${solved}/${attempted} attempted solved${pendingNote}`;
}

export function withoutControls(evidence: Evidence[]): Evidence[] {
  return evidence.filter(({ cell }) => !isControl(cell.candidate));
}

function cellRow(evidence: Evidence): object {
  return Object.assign(resultOf(evidence) ?? {}, patchNotesJson(evidence), {
    kind: evidence.cell.bug.kind,
    fail_to_pass_share: readPassedShare(evidence),
  });
}

function unscoredRow({ cell, state, changed }: Evidence): UnscoredRow {
  const { bug, candidate, trial, round } = cell;
  return {
    project: bug.project.id,
    bug: bug.id,
    kind: bug.kind,
    candidate: candidate.key,
    trial,
    ...(round && { round }),
    state,
    changed,
  };
}
