import { shellWords } from '../../adapters/text/shell.ts';
import type { Project } from '../../domain/bench/project.ts';
import { counted, someOf } from '../../domain/bench/words.ts';
import { percent } from '../../domain/report/numbers.ts';
import { shortName } from '../../domain/report/scope.ts';
import { cellNames, contrastReading, contrastText } from '../../domain/report/tables/why.ts';
import type { CauseGroup, Why } from '../../domain/report/why/why.ts';
import { escapeControls } from './print.ts';
import { paragraphs, table } from './text.ts';

const WIDTH = 80;
const MOST_CELLS = 6;
const MOST_SUSPECTS = 10;

export function whyText(why: Why, projects: Project[], round?: string): string {
  if (why.scored === 0)
    return 'No attempt is scored yet, the controls aside. "bakeoff run" drives the agents.';
  return paragraphs([
    `Not solved: ${why.unsolved} of ${counted(why.scored, 'scored attempt')}.`,
    ...why.causes.map((group) => causeText(group, projects, round)),
    section('Errors that recur', recurringLines(why)),
    section('Solved against failed attempts, on the same tasks', contrastLines(why)),
    section('Where agents do worst', folderLines(why, projects)),
    section(
      'Suspect tasks: does the ticket ask for what these tests want?',
      suspectLines(why, projects),
    ),
  ]);
}

function section(title: string, lines: string[]): string | undefined {
  return lines.length > 0 ? [title, ...lines].join('\n') : undefined;
}

function causeText(group: CauseGroup, projects: Project[], round?: string): string {
  const { label, cause, count, evidence, advice } = group;
  return [
    `${label} (${cause}): ${count}`,
    field('Cells', someOf(cellNames(group, projects), MOST_CELLS)),
    field('Evidence', evidence),
    field('Try', advice),
    ...showCommands(group, projects, round).map((command) => `  Read      ${command}`),
  ].join('\n');
}

/** For the cell that the evidence is from. */
function showCommands(
  { cells, evidence }: CauseGroup,
  projects: Project[],
  round?: string,
): string[] {
  const cell = cells.find((one) => one.evidence === evidence);
  if (!cell) return [];
  const project = projects.length > 1 ? ['--project', cell.project] : [];
  const trial = cell.trial > 1 ? ['--trial', String(cell.trial)] : [];
  const flags = [...project, ...trial, ...(round ? ['--round', round] : [])];
  return [shellWords(['bakeoff', 'show', cell.bug, cell.candidate, ...flags])];
}

function recurringLines({ recurring_errors: errors, scored }: Why): string[] {
  return errors.flatMap(({ error, attempts, evidence, note }) => [
    wrap('  ', `${error}, in ${attempts} of ${scored} attempts`),
    wrap('    Evidence  ', evidence),
    wrap('    For notes or AGENTS.md: ', note),
  ]);
}

function contrastLines({ solved_against_failed: contrasts }: Why): string[] {
  const rows = contrasts.map((row) => [
    row.label,
    contrastText(row, 'solved'),
    contrastText(row, 'failed'),
    String(row.tasks),
    contrastReading(row),
  ]);
  return rows.length > 0 ? [table([['', 'Solved', 'Failed', 'Tasks'], ...rows], '  ')] : [];
}

function folderLines({ worst_folders: folders }: Why, projects: Project[]): string[] {
  return folders.map(({ project, folder, tasks, rate, rate_elsewhere: elsewhere }) => {
    const rates = `${percent(rate)} of ${tasks} tasks solved, against ${percent(elsewhere)} elsewhere`;
    return wrap('  ', `${shortName(`${project}/${folder}`, projects)}: ${rates}`);
  });
}

function suspectLines({ suspect_tasks: suspects }: Why, projects: Project[]): string[] {
  const lines = suspects.slice(0, MOST_SUSPECTS).flatMap((task) => {
    const name = shortName(`${task.project}/${task.bug}`, projects);
    const fault = `all ${task.candidates} candidates fail ${someOf(task.tests, 2)}`;
    return [wrap('  ', `${name}: ${fault}`), `    ${task.command}`];
  });
  const more = suspects.length - MOST_SUSPECTS;
  return more > 0 ? [...lines, `  … and ${more} more (--json has all)`] : lines;
}

function field(name: string, text: string): string {
  return wrap(`  ${name.padEnd(10)}`, text);
}

/** Later lines start under the first one's text. */
function wrap(start: string, text: string): string {
  const room = WIDTH - start.length;
  const line = new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S{${room}}`, 'gu');
  const lines = escapeControls(text.replace(/\s+/g, ' ')).match(line) ?? [];
  return start + lines.join(`\n${' '.repeat(start.length)}`);
}
