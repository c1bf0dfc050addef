import { resolve } from 'node:path';
import type { Command } from 'commander';
import { buildTarget } from '../build-target.ts';
import { matrixCommand, type SharedFlags } from '../flags.ts';

interface Flags extends SharedFlags {
  markdown?: string;
  deck?: string;
}

export function summarizeCommand(): Command {
  return matrixCommand('summarize', 'write the reports')
    .option('--markdown <file>', 'write the Markdown report here too', (path) => resolve(path))
    .option('--deck <file>', 'write the Slidey deck here too', (path) => resolve(path))
    .action(async (flags: Flags) => {
      const copies = { 'report.md': flags.markdown, 'deck.slidey.json': flags.deck };
      await buildTarget({ target: 'summarize', flags, narrow: true, copies });
    });
}
