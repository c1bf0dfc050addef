import { tableOf, textOf } from '../text/values.ts';

/** A file in which a project names its commands, for a program that runs them. */
interface TaskFile {
  file: RegExp;
  program: string;
  /** The command that runs its tests, if it has one. */
  testCommand(text: string): string | undefined;
}

export const TASK_FILES: TaskFile[] = [
  { file: /^composer\.json$/, program: 'composer', testCommand: composerScript },
  { file: /^package\.json$/, program: 'npm', testCommand: npmScript },
  { file: /^(GNUm|[Mm])akefile$/, program: 'make', testCommand: byTarget('make') },
  { file: /^\.?[Jj]ustfile$/, program: 'just', testCommand: byTarget('just') },
];

function byTarget(program: string): TaskFile['testCommand'] {
  return (text) => {
    const target = ['test', 'tests', 'check'].find((name) =>
      new RegExp(`^${name} *:(?!=)`, 'm').test(text),
    );
    return target && `${program} ${target}`;
  };
}

function scriptsOf(text: string): Record<string, unknown> {
  try {
    return tableOf(tableOf(JSON.parse(text)).scripts);
  } catch {
    return {};
  }
}

/** `npm init` writes a script that only fails. */
function npmScript(text: string): string | undefined {
  return /^$|no test specified/.test(textOf(scriptsOf(text).test)) ? undefined : 'npm test';
}

/** A script that is one plain command is given itself, so that a flag for a report can follow it. */
function composerScript(text: string): string | undefined {
  const { test } = scriptsOf(text);
  if (test === undefined) return undefined;
  return typeof test === 'string' && !test.includes('@') ? test : 'composer test';
}
