// These go into the Markdown and the deck, so they quote no transcript and name no test or file.

import { counted, someOf } from '../../bench/words.ts';
import { percent } from '../numbers.ts';
import { shortName } from '../scope.ts';
import type { Summary } from '../summary.ts';
import type { Contrast } from '../why/contrast.ts';
import type { CauseGroup } from '../why/why.ts';
import { type Words, wordsOfKinds } from '../wording.ts';
import { MOST_COLUMNS, pagesOf, type Table } from './table.ts';

export function whyTables(summary: Summary): Table[] {
  const words = wordsOfKinds(summary.kinds);
  const tables = [
    causeTable(summary),
    ...candidateTables(summary),
    recurringTable(summary),
    contrastTable(summary, words),
    folderTable(summary, words),
    suspectTable(summary, words),
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}

export function contrastText(row: Contrast, side: 'solved' | 'failed'): string {
  return row.unit === 'share' ? percent(row[side]) : Math.round(row[side]).toLocaleString('en-US');
}

export function contrastReading({ clear, solved, failed }: Contrast): string {
  if (clear) return 'beyond chance';
  return solved === failed ? 'no difference' : 'may be chance';
}

/** Its cells, as a person would name them. */
export function cellNames({ cells }: CauseGroup, projects: unknown[]): string[] {
  return cells.map(({ project, bug, candidate, trial }) => {
    const trialNote = trial > 1 ? ` (trial ${trial})` : '';
    return `${shortName(`${project}/${bug}`, projects)} × ${candidate}${trialNote}`;
  });
}

function causeTable({ why, projects, bugs }: Summary): Table {
  const suiteOff = `Where the suite was off, "Broke other tests" counts only those in the oracle's files.`;
  return {
    title: 'Why attempts failed',
    note: bugs.every(({ suite }) => suite) ? undefined : suiteOff,
    columns: ['Cause', 'Attempts', 'Cells', 'For example', 'What to try'],
    rows: why.causes.map((group) => [
      group.label,
      `${group.count} of ${why.unsolved}`,
      someOf(cellNames(group, projects), 3),
      group.public_evidence,
      withoutCodeMarks(group.advice),
    ]),
  };
}

function candidateTables({ why, ranking }: Summary): Table[] {
  const keys = ranking.filter((key) => Object.hasOwn(why.by_candidate, key));
  if (keys.length < 2) return [];
  return pagesOf(keys, MOST_COLUMNS - 1).map((page) => ({
    title: 'Causes by candidate',
    columns: ['Cause', ...page],
    rows: why.causes.map(({ cause, label }) => [
      label,
      ...page.map((key) =>
        String(why.by_candidate[key]?.find((own) => own.cause === cause)?.count ?? 0),
      ),
    ]),
  }));
}

function recurringTable({ why }: Summary): Table {
  return {
    title: 'Errors that recur',
    columns: ['Error', 'Attempts', 'Never ran the tests for it', 'A line for notes or AGENTS.md'],
    rows: why.recurring_errors.map(({ error, attempts, blocked, note }) => [
      error,
      `${attempts} of ${why.scored}`,
      String(blocked),
      withoutCodeMarks(note),
    ]),
  };
}

function contrastTable({ why }: Summary, words: Words): Table {
  return {
    title: 'Solved against failed attempts',
    note: `Only ${words.task}s with both count, each once. Turns and tokens are medians. A difference need not be a cause.`,
    columns: ['Measure', 'Solved', 'Failed', `${words.Task}s`, 'Reading'],
    rows: why.solved_against_failed.map((row) => [
      row.label,
      contrastText(row, 'solved'),
      contrastText(row, 'failed'),
      String(row.tasks),
      contrastReading(row),
    ]),
  };
}

function folderTable({ why, projects }: Summary, words: Words): Table {
  return {
    title: 'Where agents do worst',
    columns: ['Folder', `${words.Task}s`, 'Solved', 'Solved elsewhere'],
    rows: why.worst_folders.map(({ project, folder, tasks, rate, rate_elsewhere }) => [
      shortName(`${project}/${folder}`, projects),
      String(tasks),
      percent(rate),
      percent(rate_elsewhere),
    ]),
  };
}

function suspectTable({ why, projects }: Summary, words: Words): Table {
  return {
    title: `Suspect ${words.task}s`,
    note: 'Check that the ticket asks for what those tests want.',
    columns: [words.Task, 'Why', 'To check it'],
    rows: why.suspect_tasks.map(({ project, bug, candidates, tests, command }) => [
      shortName(`${project}/${bug}`, projects),
      `All ${candidates} candidates fail the same ${counted(tests.length, 'hidden test')}`,
      command,
    ]),
  };
}

/** A table's cells are plain text. */
function withoutCodeMarks(text: string): string {
  return text.replaceAll('`', '"');
}
