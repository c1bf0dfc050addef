import { resolve } from 'node:path';
import type { Command } from 'commander';
import {
  differingFiles,
  type ReportRequest,
  reportFor,
  reportPath,
  writeReports,
} from '../../domain/report/files.ts';
import { scopeOf } from '../../domain/report/scope.ts';
import { Run } from '../../workflows/run/run.ts';
import { buildTarget } from '../build.ts';
import { passOrFail } from '../exit.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { fromUser } from '../views/paths.ts';
import { print, printJson } from '../views/print.ts';
import { reportText } from '../views/published.ts';

interface Flags extends SharedFlags {
  markdown?: string;
  deck?: string;
  csv?: string;
  stored?: boolean;
  check?: boolean;
}

export function summarizeCommand(): Command {
  return matrixCommand('summarize', 'write the reports')
    .option('--markdown <file>', 'write the Markdown report here too', (path) => resolve(path))
    .option('--deck <file>', 'write the Slidey deck here too', (path) => resolve(path))
    .option('--csv <file>', 'write a row for each cell', (path) => resolve(path))
    .option('--stored', 'use attempts/ and the manifests alone: clone, install and test nothing')
    .option('--check', 'write nothing, and fail if a report on disk differs from its evidence')
    .action(async (flags: Flags) => {
      const copies = {
        'report.md': flags.markdown,
        'deck.slidey.json': flags.deck,
        'report.csv': flags.csv,
      };
      if (!flags.stored && !flags.check) {
        await buildTarget({ target: 'summarize', flags, narrow: true, copies });
        return;
      }
      const request = { ...scopeOf(await matrixFrom(flags, { readOnly: true }), true), copies };
      await (flags.check ? check : writeStored)(request, flags);
    });
}

async function writeStored(request: ReportRequest, flags: Flags): Promise<void> {
  const { bench } = request.matrix;
  const published = await writeReports(request);
  const options = { jobs: 1, signal: new AbortController().signal, listener() {} };
  const run = new Run(request.matrix, 'clone', options);
  await run.writeResults(reportFor(request).cells);
  run.throwFirstError();
  if (flags.json)
    printJson({
      ok: true,
      recommendation: published.recommendation,
      lost: published.lost,
      report: reportPath(bench, 'report.md'),
    });
  else print(reportText(bench, published));
}

async function check(request: ReportRequest, flags: Flags): Promise<void> {
  const differing = await differingFiles(request);
  const lines = differing.map(
    (path) => `${fromUser(path)} differs from its evidence. Summarize again.`,
  );
  if (flags.json) printJson({ ok: differing.length === 0, differing });
  else print(lines.join('\n') || 'Every report matches its evidence.');
  passOrFail(differing.length === 0);
}
