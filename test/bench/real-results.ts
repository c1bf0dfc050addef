import { parse } from 'csv-parse/sync';
import { groupBy } from '../../domain/bench/maps.ts';
import { InputError } from '../../manifest/input-error.ts';
import { readUserText } from '../../manifest/read-text.ts';

const COLUMNS = ['agent', 'task', 'solved', 'cost_usd'];
const SOLVED = { 0: 0, 1: 1, false: 0, true: 1 };

/** Each agent's results, in one order, on the tasks that all of them have. An empty cost is unknown. */
export function readResults(path) {
  const byAgent = [...groupBy(readRows(path), ({ agent }) => agent)].map(([key, rows]) => ({
    key,
    byTask: new Map(rows.map(({ task, solved, cost }) => [task, { solved, cost }])),
  }));
  const tasks = [...(byAgent[0]?.byTask.keys() ?? [])].filter((task) =>
    byAgent.every(({ byTask }) => byTask.has(task)),
  );
  if (byAgent.length < 2 || tasks.length === 0)
    throw new InputError(`${path}: no two agents share a task. Add their results.`);
  return byAgent.map(({ key, byTask }) => ({
    key,
    results: tasks.map((task) => byTask.get(task)),
  }));
}

function readRows(path) {
  const seen = new Set();
  return parseRecords(path).map(({ record, info }) => {
    const refuse = (problem) => {
      throw new InputError(`${path}:${info.lines}: ${problem}`);
    };
    if (COLUMNS.some((name) => !(name in record)))
      refuse(`The columns must be ${COLUMNS.join(',')}.`);
    const { agent, task } = record;
    const solved = SOLVED[record.solved.toLowerCase()];
    const cost = record.cost_usd === '' ? null : Number(record.cost_usd);
    if (solved === undefined) refuse(`solved is "${record.solved}". Write 0 or 1.`);
    if (!(cost >= 0)) refuse(`cost_usd is "${record.cost_usd}". Write a number such as 0.25.`);
    if (seen.has(`${agent}\n${task}`)) refuse(`${agent} has ${task} twice. Keep one row.`);
    seen.add(`${agent}\n${task}`);
    return { agent, task, solved, cost };
  });
}

function parseRecords(path) {
  const text = readUserText(path, path);
  try {
    return parse(text, { columns: true, info: true, trim: true, skip_empty_lines: true });
  } catch (error) {
    throw new InputError(`${path}:${error.lines}: ${error.message}. Save it as CSV, with commas.`);
  }
}
