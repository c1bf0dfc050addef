import { dirname, join, resolve } from 'node:path';
import { digestOf } from '../../cache/digest.ts';
import { digestPath } from '../../cache/path-digest.ts';
import { InputError } from '../../manifest/input-error.ts';
import { suggest } from '../../manifest/nearest.ts';
import type { DecisionSettings } from '../../manifest/types.ts';
import type { Bench } from './bench.ts';
import {
  type Candidate,
  CONTROLS,
  control,
  loadCandidates,
  readFileDigests,
} from './candidates.ts';
import { type Cell, cellsOf } from './cell.ts';
import { refuseCollisions } from './collisions.ts';
import type { Bug, Project } from './project.ts';
import { capsulesOf, loadProjects } from './projects.ts';
import { listCells, newestRounds } from './rounds.ts';

/** What the shared flags choose. */
export interface Choice {
  /** A comma list. */
  project?: string;
  bug?: string[];
  candidate?: string[];
  /** A candidates file other than the bench's own. */
  candidates?: string;
  trials?: number;
  /** Only this trial. */
  trial?: number;
  /** Without it, each candidate's newest round. */
  round?: string;
  repoDir?: string;
}

/** The cells that a command works on: a bug's candidates together, trial by trial. */
export interface Matrix {
  bench: Bench;
  projects: Project[];
  choice: Choice;
  bugs: Bug[];
  candidates: Candidate[];
  /** Every candidate that could have been chosen, the controls included. */
  known: Candidate[];
  cells: Cell[];
  decision: DecisionSettings;
  warnings: string[];
}

export async function loadMatrix(bench: Bench, choice: Choice): Promise<Matrix> {
  const projects = await loadProjects(bench, choice);
  const { listed, decision, warnings } = await loadCandidates(bench, choice.candidates);
  const builtIn = CONTROLS.filter((key) => !listed.some((candidate) => candidate.key === key));
  const known = [...listed, ...builtIn.map((key) => control(bench, key))];
  const bugs = chooseBugs(projects, choice.bug);
  const candidates = choice.candidate
    ? pick('candidate', known, ({ key }) => [key], choice.candidate)
    : listed;
  const trials = choice.trial ?? choice.trials ?? 1;
  const { round } = choice;
  const roundFor = round
    ? () => round
    : newestRounds(listCells(projects.flatMap(capsulesOf), candidates));
  const cells = cellsOf(bugs, candidates, trials, roundFor).filter(
    (cell) => !choice.trial || cell.trial === choice.trial,
  );
  for (const project of projects) await refuseCollisions(project, known, trials);
  return {
    bench,
    projects,
    choice,
    bugs,
    candidates,
    known,
    cells,
    decision,
    warnings: [...projects.flatMap((project) => project.warnings), ...warnings],
  };
}

/** For a command that works on exactly one cell. */
export function onlyCell({ cells }: Matrix, what: string): Cell {
  const [cell] = cells;
  if (cell && cells.length === 1) return cell;
  throw new InputError(
    `${what} takes one cell, and ${cells.length} are chosen. Name it with --bug and --candidate.`,
  );
}

/** An id chooses that bug in every project, and "project/id" in one. */
function chooseBugs(projects: Project[], ids: string[] | undefined): Bug[] {
  if (!ids) return projects.flatMap(capsulesOf);
  const listed = projects.flatMap((project) => project.bugs);
  const bugs = pick('bug', listed, (bug) => [bug.label, bug.id, bug.name], ids);
  const note = bugs.find((bug) => bug.referenceOnly);
  if (note) {
    throw new InputError(
      `${note.where}: ${note.label} is reference_only, so it cannot run. Leave it out of --bug.`,
    );
  }
  return bugs;
}

/** Keeps the file's order, so that the order of flags changes nothing. */
function pick<Item>(
  kind: string,
  items: Item[],
  namesOf: (item: Item) => string[],
  wanted: string[],
): Item[] {
  const known = new Set(items.flatMap(namesOf));
  const unknown = wanted.filter((name) => !known.has(name));
  if (unknown.length > 0) {
    const names = items.flatMap((item) => namesOf(item).slice(0, 1));
    throw new InputError(
      ...unknown.map((name) => `There is no ${kind} "${name}". ${suggest(name, names)}`),
    );
  }
  return items.filter((item) => namesOf(item).some((name) => wanted.includes(name)));
}

/** Changes when a file that the matrix was loaded from does. Cheap enough to ask every second. */
export function digestLoadedFiles({ bench, projects, choice, bugs, candidates }: Matrix): string {
  const oracles = bugs.flatMap(({ oracle, project }) =>
    oracle.file ? join(dirname(project.manifestPath), oracle.file.path) : [],
  );
  const files = [
    ...projects.map(({ manifestPath }) => manifestPath),
    resolve(bench.root, choice.candidates ?? 'candidates.yaml'),
    ...oracles,
    ...candidates.flatMap(({ mcpFile }) => mcpFile ?? []),
  ];
  const digests = files.map((path) => digestPath(path, bench.records.memo));
  return digestOf([digests, candidates.map((one) => readFileDigests(one))]);
}
