import type { Command } from 'commander';
import type { Candidate } from '../../domain/bench/candidates.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import { idOf } from '../../domain/bench/projects.ts';
import { roundsSentence } from '../../domain/bench/rounds.ts';
import { readComparison, readLostIn } from '../../domain/report/comparison.ts';
import { lostSentence } from '../../domain/report/decision/lost.ts';
import { scopeOf } from '../../domain/report/scope.ts';
import { wordsOf } from '../../domain/report/wording.ts';
import { InputError } from '../../manifest/input-error.ts';
import type { RunResult } from '../../workflows/run/execute.ts';
import { EXIT } from '../../workflows/run/exit-codes.ts';
import { executeWithLog } from '../build.ts';
import {
  checkSpendingFlags,
  matrixCommand,
  matrixFrom,
  type SharedFlags,
  type SpendingFlags,
  withSpendingFlags,
} from '../flags.ts';
import { executeInTui, wantsTui } from '../tui/index.ts';
import { comparisonText } from '../views/comparison.ts';
import { planJson } from '../views/json.ts';
import { matrixText } from '../views/matrix.ts';
import { approvalText } from '../views/outcome.ts';
import { print, printJson } from '../views/print.ts';
import { paragraphs } from '../views/text.ts';

type Flags = SharedFlags & SpendingFlags & { stored?: boolean };

export function compareCommand(): Command {
  const command = matrixCommand(
    'compare',
    'compare two candidates, driving what they lack once you approve; leaves the reports alone',
  )
    .argument('<a>', "a candidate's key")
    .argument('<b>', 'another')
    .option('--stored', 'use attempts/ and the manifests alone: clone, test and drive nothing');
  return withSpendingFlags(command).action(compare);
}

async function compare(a: string, b: string, flags: Flags): Promise<void> {
  if (a === b) throw new InputError(`Both are ${a}. Name two different candidates.`);
  checkSpendingFlags(flags);
  const matrix = await matrixFrom({ ...flags, candidate: [a, b] }, { readOnly: flags.stored });
  const request = { target: 'score', flags, spending: flags, quitsWhenDone: true } as const;
  const isInTui = wantsTui(request);
  const execute = isInTui ? executeInTui : executeWithLog;
  const result = flags.stored ? undefined : await execute(matrix, request);
  const scope = scopeOf(matrix, true);
  const comparison = readComparison(scope, candidateOf(matrix, a), candidateOf(matrix, b));
  const lost = readLostIn(scope);
  const exitCode = exitCodeOf(result, comparison !== undefined);
  process.exitCode = exitCode;
  if (flags.json) {
    const plan = result && { ...planJson(result.plan), refusal: result.refusal };
    const project = idOf(matrix.projects);
    return printJson({
      ok: exitCode === EXIT.done,
      project,
      a,
      b,
      bugs: 0,
      ...comparison,
      lost,
      plan,
    });
  }
  const { task } = wordsOf(matrix.bugs);
  print(
    paragraphs([
      result?.exitCode === EXIT.failed && matrixText(result.status),
      comparison
        ? comparisonText(comparison, lost, matrix)
        : paragraphs([`${a} and ${b} have no scored ${task} in common yet.`, lostSentence(lost)]),
      roundsSentence(matrix.cells),
      result?.exitCode === EXIT.approval && (await approvalText(result, isInTui)),
    ]),
  );
}

function candidateOf({ candidates }: Matrix, key: string): Candidate {
  return candidates.find((candidate) => candidate.key === key) as Candidate;
}

/** Cells that nobody approved do not spoil a comparison of the others. */
function exitCodeOf(result: RunResult | undefined, hasComparison: boolean): number {
  const { exitCode = EXIT.done, refusal } = result ?? {};
  if (!hasComparison) return exitCode === EXIT.done ? EXIT.failed : exitCode;
  return exitCode === EXIT.approval && !refusal ? EXIT.done : exitCode;
}
