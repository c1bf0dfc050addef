import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { writeAtomic } from '../../cache/files.ts';
import { type Cell, labelOf, roundSuffix } from '../../domain/bench/cell.ts';
import { groupBy } from '../../domain/bench/maps.ts';
import type { Project } from '../../domain/bench/project.ts';
import { FILES } from '../../domain/evidence/documents.ts';
import { composeTree } from '../../domain/judge/files/compose.ts';
import { InputError } from '../../manifest/input-error.ts';
import { type ArmedTask, instanceId } from './armed-task.ts';
import { type FinishedAttempt, finishedAttempts } from './attempts.ts';

type Row = Record<string, string>;

/** Writes the instances to `file`, and predictions beside it. Returns the paths. */
export async function exportSweBench(
  tasks: ArmedTask[],
  cells: Cell[],
  file: string,
): Promise<string[]> {
  const instances: Row[] = [];
  for (const task of tasks) instances.push(await instanceOf(task));
  const names = new Set(tasks.map(({ bug }) => bug.name));
  const attempts = finishedAttempts(cells.filter(({ bug }) => names.has(bug.name)));
  const files = new Map([[file, instances]]);
  for (const [path, group] of groupBy(attempts, ({ cell }) => predictionsPath(file, cell)))
    files.set(path, group.map(predictionOf));

  const existing = [...files.keys()].find((path) => existsSync(path));
  if (existing)
    throw new InputError(`${existing} exists, and bakeoff overwrites nothing. Give a new name.`);
  for (const [path, rows] of files) writeAtomic(path, formatRows(path, rows));
  return [...files.keys()];
}

async function instanceOf({ bug, resolved, proof }: ArmedTask): Promise<Row> {
  const { mirror } = bug;
  const { baseline, reference, commits } = resolved;
  const { edits } = await composeTree(bug, resolved, baseline, { testsFrom: proof.tests_from });
  return {
    repo: repoName(bug.project),
    instance_id: instanceId(bug),
    base_commit: commits.baseline,
    patch: textOf(await mirror.diff(baseline, reference), bug.label),
    test_patch: textOf(
      await mirror.diff(baseline, await mirror.applyEdits(baseline, edits)),
      bug.label,
    ),
    problem_statement: [bug.title, bug.ticket, bug.notes].filter(Boolean).join('\n'),
    hints_text: '',
    created_at: `${resolved.fixedAt}T00:00:00Z`,
    version: '',
    FAIL_TO_PASS: JSON.stringify(proof.fail_to_pass),
    PASS_TO_PASS: JSON.stringify(proof.pass_to_pass),
    environment_setup_commit: commits.baseline,
    kind: bug.kind,
  };
}

function textOf(patch: Buffer, owner: string): string {
  if (isUtf8(patch)) return patch.toString();
  throw new InputError(
    `A patch of ${owner} is not UTF-8, so JSON cannot hold it. Leave it out with --bug or --candidate.`,
  );
}

function repoName({ repo, id }: Project): string {
  return repo.match(/github\.com[:/]([^/]+\/[^/]+?)(\.git)?\/?$/)?.[1] ?? id;
}

/** SWE-bench takes one prediction for an instance, so each candidate and trial has its own file. */
function predictionsPath(file: string, { candidate, trial, round }: Cell): string {
  return file.replace(
    /\.jsonl?$/,
    (extension) => `.predictions.${candidate.key}.t${trial}${roundSuffix({ round })}${extension}`,
  );
}

function predictionOf({ cell, entry }: FinishedAttempt): Row {
  return {
    instance_id: instanceId(cell.bug),
    model_name_or_path: cell.candidate.key,
    model_patch: textOf(entry.bytes(FILES.patch) ?? Buffer.alloc(0), labelOf(cell)),
  };
}

/** In ASCII, since its loader also splits lines at Unicode's separators. */
function formatRows(path: string, rows: Row[]): string {
  const lines = path.endsWith('.jsonl')
    ? rows.map((row) => JSON.stringify(row))
    : [JSON.stringify(rows, null, 2)];
  const escapeUnit = (unit: string): string =>
    `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return lines.map((line) => `${line.replace(/[\u007f-\uffff]/g, escapeUnit)}\n`).join('');
}
