import { resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import { counted } from '../../domain/bench/words.ts';
import { InputError } from '../../manifest/input-error.ts';
import { type ChosenTasks, chooseTasks } from '../../workflows/export/armed-task.ts';
import { refuseUnlessEmpty } from '../../workflows/run/by-hand.ts';
import { executeWithLog } from '../build.ts';
import { passOrFail } from '../exit.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { fromUser } from '../views/paths.ts';
import { print, printJson, printWarnings } from '../views/print.ts';

const ANSWERS =
  'This export holds the answers. Keep it private, and out of the sight of any agent.';

interface Exported {
  written: string[];
  /** What was written, in words. */
  summary: string;
  leftOut?: ChosenTasks['leftOut'];
  notes?: string[];
}

const FORMATS = { harbor: toHarbor, 'swe-bench': toSweBench, atif: toAtif };

export function exportCommand(): Command {
  const format = new Argument('<format>', 'Harbor tasks, SWE-bench rows or ATIF trajectories');
  return matrixCommand('export', 'write the bugs or the attempts for another tool')
    .addArgument(format.choices(Object.keys(FORMATS)))
    .argument('<path>', 'a new folder; for swe-bench, a new .jsonl or .json file')
    .action(async (name: keyof typeof FORMATS, path: string, flags: SharedFlags) => {
      const {
        written,
        summary,
        leftOut = [],
        notes = [],
      } = await FORMATS[name](resolve(path), flags);
      const ok = written.length > 0 && leftOut.length === 0;
      const warnings = written.length > 0 ? [ANSWERS, ...notes] : [];
      printWarnings(warnings);
      const lines = leftOut.map(({ bug, reason }) => `Left out ${bug}: ${reason}`);
      if (flags.json) printJson({ ok, written, left_out: leftOut, warnings });
      else print([...lines, summary].join('\n'));
      passOrFail(ok);
    });
}

async function toHarbor(folder: string, flags: SharedFlags): Promise<Exported> {
  refuseUnlessEmpty(folder);
  const { exportHarbor } = await import('../../workflows/export/harbor/task.ts');
  const { tasks, leftOut } = await armAndAudit(flags);
  const written = await exportHarbor(
    tasks.filter(({ bug }) => !bug.settings.services),
    folder,
  );
  const reason = 'its tests need services, which an exported task does not start';
  return {
    written,
    leftOut: [...leftOut, ...listNeedingServices(tasks).map((bug) => ({ bug, reason }))],
    summary: `Wrote ${counted(written.length, 'task')} to ${fromUser(folder)}.`,
  };
}

async function toSweBench(file: string, flags: SharedFlags): Promise<Exported> {
  if (!/\.jsonl?$/.test(file))
    throw new InputError(
      `SWE-bench cannot load ${fromUser(file)}. End its name with .jsonl or .json.`,
    );
  const { exportSweBench } = await import('../../workflows/export/swe-bench.ts');
  const { cells } = await matrixFrom(flags, {}, true);
  const { tasks, leftOut } = await armAndAudit(flags);
  const written = await exportSweBench(tasks, cells, file);
  const lines = written.slice(1).map((path) => `Wrote ${fromUser(path)}`);
  const served = listNeedingServices(tasks).join(', ');
  return {
    written,
    leftOut,
    notes: served ? [`The tests of ${served} need services, which the rows do not name.`] : [],
    summary: [`Wrote ${counted(tasks.length, 'instance')} to ${fromUser(file)}`, ...lines].join(
      '\n',
    ),
  };
}

async function toAtif(folder: string, flags: SharedFlags): Promise<Exported> {
  refuseUnlessEmpty(folder);
  const { exportAtif } = await import('../../workflows/export/atif.ts');
  const written = exportAtif((await matrixFrom(flags)).cells, folder);
  if (written.length === 0)
    return { written, summary: 'No agent has finished an attempt. Run "bakeoff run" first.' };
  return {
    written,
    summary: `Wrote ${counted(written.length, 'transcript')} to ${fromUser(folder)}.`,
  };
}

/** The labels of the bugs that have services. */
function listNeedingServices(tasks: ChosenTasks['tasks']): string[] {
  return tasks.filter(({ bug }) => bug.settings.services).map(({ bug }) => bug.label);
}

/** With a control in place of the candidates, since what they bring is no part of a task. */
async function armAndAudit(flags: SharedFlags): Promise<ChosenTasks> {
  const matrix = await matrixFrom({ ...flags, candidate: ['noop'], trials: 1, trial: undefined });
  const { status } = await executeWithLog(matrix, { target: 'audit', flags });
  return chooseTasks(status);
}
