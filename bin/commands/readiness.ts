import { resolve } from 'node:path';
import type { Command } from 'commander';
import { type Assessment, assess, writePage } from '../../workflows/readiness/assess.ts';
import { completionPage, readinessPage } from '../../workflows/readiness/pages.ts';
import { passOrFail } from '../exit.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { print, printJson } from '../views/print.ts';
import { withLog } from '../with-log.ts';

interface Flags extends SharedFlags {
  markdown?: string;
  requireResultEvidence?: boolean;
  requireLiveScored?: boolean;
}

export function readinessCommand(): Command {
  return pageCommand('readiness', 'say what each cell still needs, with the command for it').action(
    async (flags: Flags) => {
      const assessment = await assessed(flags);
      const { readiness } = assessment;
      show(assessment, '', { json: readiness, text: readinessPage(readiness) }, flags);
      passOrFail(readiness.ok);
    },
  );
}

export function completionCommand(): Command {
  return pageCommand('completion', 'say whether the matrix is ready, complete, or live scored')
    .option('--require-result-evidence', 'fail unless every cell is scored or pending')
    .option('--require-live-scored', "fail unless every cell is scored from a real agent's attempt")
    .action(async (flags: Flags) => {
      const assessment = await assessed(flags);
      const { completion } = assessment;
      show(
        assessment,
        '-completion',
        { json: completion, text: completionPage(completion) },
        flags,
      );
      const { result_evidence_complete: hasEvidence, live_scored: isLive } = completion.checks;
      passOrFail(
        (hasEvidence || !flags.requireResultEvidence) && (isLive || !flags.requireLiveScored),
      );
    });
}

function pageCommand(name: string, description: string): Command {
  return matrixCommand(name, description)
    .option('--markdown <file>', 'write the page here too', (path) => resolve(path))
    .option('--armed', 'accepted and ignored: only a proof counts');
}

async function assessed(flags: Flags): Promise<Assessment> {
  const matrix = await matrixFrom(flags);
  return withLog(flags, (options) => assess(matrix, options));
}

function show(
  { status }: Assessment,
  kind: '' | '-completion',
  page: { json: object; text: string },
  flags: Flags,
): void {
  const markdown = writePage(status.matrix, kind, page, flags.markdown);
  if (flags.json) printJson({ ...page.json, markdown });
  else print(page.text.trimEnd());
}
