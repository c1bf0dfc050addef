import { resolve } from 'node:path';
import type { Command } from 'commander';
import { writePage } from '../../workflows/readiness/assess.ts';
import { handoffsOf } from '../../workflows/readiness/handoffs.ts';
import { handoffsPage } from '../../workflows/readiness/pages.ts';
import { executeWithLog, showResult } from '../build.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { fromUser } from '../views/paths.ts';
import { print } from '../views/print.ts';

export function auditCommand(): Command {
  return matrixCommand('audit', 'check that no agent will see the answer')
    .alias('audit-handoffs')
    .option('--markdown <file>', 'write the page here too', (path) => resolve(path))
    .action(async (flags: SharedFlags & { markdown?: string }) => {
      const matrix = await matrixFrom(flags);
      const request = { target: 'audit', flags } as const;
      const result = await executeWithLog(matrix, request);
      const handoffs = handoffsOf(result.status);
      const markdown = writePage(
        matrix,
        '-handoffs',
        { json: handoffs, text: handoffsPage(handoffs) },
        flags.markdown,
      );
      const { ok, ...findings } = handoffs;
      await showResult(result, request, { ...findings, markdown });
      const status = ok ? 'ready' : 'blocked';
      if (!flags.json) print(`Status: ${status}. Audit: ${fromUser(markdown)}`);
    });
}
