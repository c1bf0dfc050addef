import { dirname, join, resolve } from 'node:path';
import { digestOf } from '../../cache/digest.ts';
import { digestPath } from '../../cache/path-digest.ts';
import { InputError } from '../../manifest/input-error.ts';
import { suggest } from '../../manifest/nearest.ts';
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
import { type Bug, findManifest, loadProject, type Project } from './project.ts';

/** What the shared flags choose. */
export interface Choice {
  project?: string;
  bug?: string[];
  candidate?: string[];
  /** A candidates file other than the bench's own. */
  candidates?: string;
  trials?: number;
  /** Only this trial. */
  trial?: number;
  repoDir?: string;
}

/** The cells that a command works on: a bug's candidates together, trial by trial. */
export interface Matrix {
  bench: Bench;
  project: Project;
  choice: Choice;
  bugs: Bug[];
  candidates: Candidate[];
  /** Every candidate that could have been chosen, the controls included. */
  known: Candidate[];
  cells: Cell[];
  warnings: string[];
}

export async function loadMatrix(bench: Bench, choice: Choice): Promise<Matrix> {
  const project = await loadProject(bench, findManifest(bench, choice.project), choice.repoDir);
  const { listed, warnings } = await loadCandidates(bench, choice.candidates);
  const builtIn = CONTROLS.filter((key) => !listed.some((candidate) => candidate.key === key));
  const known = [...listed, ...builtIn.map((key) => control(bench, key))];
  const bugs = chooseBugs(project, choice.bug);
  const candidates = choice.candidate
    ? pick('candidate', known, (one) => one.key, choice.candidate)
    : listed;
  const trials = choice.trial ?? choice.trials ?? 1;
  const cells = cellsOf(bugs, candidates, trials).filter(
    (cell) => !choice.trial || cell.trial === choice.trial,
  );
  await refuseCollisions(project, known, trials);
  return {
    bench,
    project,
    choice,
    bugs,
    candidates,
    known,
    cells,
    warnings: [...project.warnings, ...warnings],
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

export function capsulesOf(project: Project): Bug[] {
  return project.bugs.filter((bug) => !bug.referenceOnly);
}

function chooseBugs(project: Project, ids: string[] | undefined): Bug[] {
  const bugs = ids ? pick('bug', project.bugs, (bug) => bug.id, ids) : capsulesOf(project);
  const note = bugs.find((bug) => bug.referenceOnly);
  if (note) {
    throw new InputError(
      `${note.where}: ${note.id} is reference_only, so it cannot run. Leave it out of --bug.`,
    );
  }
  return bugs;
}

/** Keeps the file's order, so that the order of flags changes nothing. */
function pick<Item>(
  kind: string,
  items: Item[],
  nameOf: (item: Item) => string,
  wanted: string[],
): Item[] {
  const names = items.map(nameOf);
  const unknown = wanted.filter((name) => !names.includes(name));
  if (unknown.length > 0) {
    throw new InputError(
      ...unknown.map((name) => `There is no ${kind} "${name}". ${suggest(name, names)}`),
    );
  }
  return items.filter((item) => wanted.includes(nameOf(item)));
}

/** Changes when a file that the matrix was loaded from does. Cheap enough to ask every second. */
export function digestLoadedFiles({ bench, project, choice, bugs, candidates }: Matrix): string {
  const oracles = bugs.flatMap(({ oracle }) => oracle.file?.path ?? []);
  const files = [
    project.manifestPath,
    resolve(bench.root, choice.candidates ?? 'candidates.yaml'),
    ...oracles.map((path) => join(dirname(project.manifestPath), path)),
  ];
  const digests = files.map((path) => digestPath(path, bench.records.memo));
  return digestOf([digests, candidates.map((one) => readFileDigests(one))]);
}
