import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OUT } from '../rig/bench.ts';
import { bakeoff } from '../rig/cli.ts';

/** Commands that print JSON and spend nothing, in the order in which they are asked. */
const COMMANDS = [
  'run',
  'status',
  'show b1 right',
  'show b1 --logs',
  'capsules',
  'preflight',
  'readiness',
  'completion',
  'audit',
  'summarize --check',
  'summarize --stored',
  'gc --dry-run',
  'smoke --bug b1 --candidate right',
  'pending --rehearse --reason down --bug b1 --candidate untried',
  'mine --write-tickets writer --bug b2',
];

const FILES = [
  'report/summary.json',
  'report/deck.slidey.json',
  'results/cells/calc-b1-right-single.json',
  'results/cells/calc-b1-noted-single.json',
  'prepared/calc-b1-untried.json',
  'preflight/calc-b1-untried.json',
  'readiness/calc.json',
  'readiness/calc-completion.json',
  'readiness/calc-handoffs.json',
];

export const QUESTIONS = [...COMMANDS, ...FILES];

/** The JSON of every command and generated file, with each command's exit code. */
export async function askAll(folder, options = {}) {
  const answers = {};
  for (const command of COMMANDS) {
    const { code, stdout } = await bakeoff(folder, [...command.split(' '), '--json'], options);
    answers[command] = { code, json: JSON.parse(stdout) };
  }
  for (const file of FILES) {
    const path = join(folder, OUT, file);
    answers[file] = { json: existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {} };
  }
  return answers;
}

/** What people and the flag rule added to the attempts, and whether a run stopped early. */
export function notesIn(answers) {
  const { cells, stopped_early, count } = answers['report/summary.json'].json;
  const byCell = cells.map(({ bug, candidate, trial, flags, regression_test, review }) => [
    `${bug} ${candidate} t${trial}`,
    { flags: flags.map(({ kind }) => kind), regression_test, review },
  ]);
  return { stopped_early, count, cells: Object.fromEntries(byCell) };
}

/** Every key of a value, as a path such as "cells[].state". Candidates' names are not keys. */
export function keyPaths(value, path = '') {
  if (Array.isArray(value)) {
    return [...new Set(value.flatMap((item) => keyPaths(item, `${path}[]`)))];
  }
  if (value === null || typeof value !== 'object') return [];
  const paths = Object.entries(value).flatMap(([key, inner]) => {
    const innerPath = `${path}.${path.endsWith('by_candidate') ? '*' : key}`;
    return [innerPath, ...keyPaths(inner, innerPath)];
  });
  return [...new Set(paths)];
}
