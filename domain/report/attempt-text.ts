import { counted } from '../bench/words.ts';
import type { CellState } from '../evidence/cell-state.ts';
import { costOf, formatUsd, tokensOf } from '../evidence/cost.ts';
import type { Attempt, Verdict } from '../evidence/documents.ts';
import { readPassedTests } from './fail-to-pass.ts';
import { percent } from './numbers.ts';
import { readDiagnosis } from './why/cause.ts';
import { type Words, wordsOf } from './wording.ts';

export function attemptLines(state: CellState): string[] {
  const { cell, attempt, entry } = state;
  if (!attempt || !entry || state.state === 'running') return [];
  const cost = costOf(attempt, cell.candidate);
  const basis = cost.usd === null ? '' : ` (${cost.basis})`;
  const time = attempt.seconds === null ? '' : `, ${attempt.seconds}s`;
  // A control starts no program, so there was nothing to confine.
  const isolation = attempt.origin === 'control' ? '' : `; isolation: ${attempt.isolation}`;
  const ending = `${attempt.ended}, ${attempt.reason}${time}`;
  return [
    `Attempt ${cell.slot.entries.indexOf(entry) + 1}: ${ending}${isolation}`,
    `Cost: ${formatUsd(cost.usd)}${basis}; tokens: ${tokensOf(attempt.usage) ?? 'unknown'}`,
    ...(attempt.served_models ? [`Answered by: ${attempt.served_models.join(', ')}`] : []),
    ...(attempt.refused_hosts ?? []).map((host) => `Refused host: ${host}`),
    ...maskingLines(attempt),
    ...leftOutLines(attempt),
  ];
}

function maskingLines({ exact_patch: folder }: Attempt): string[] {
  if (!folder) return [];
  return [
    `A secret is masked in the patch. The machine that drove it has the exact one in ${folder}`,
  ];
}

function leftOutLines(attempt: Attempt): string[] {
  const { left_out_reasons: reasons = {}, left_out_more: more, set_aside: folder } = attempt;
  return [
    ...Object.entries(reasons).map(([path, reason]) => `Left out: ${path} (${reason})`),
    ...(more ? [`Left out: ${more} more`] : []),
    ...(folder ? [`What did not fit in the patch was kept in ${folder}`] : []),
  ];
}

export function causeLines(state: CellState): string[] {
  const diagnosis = readDiagnosis(state);
  return diagnosis ? [`Cause: ${diagnosis.cause}. ${diagnosis.evidence}`] : [];
}

/** For a failed attempt. Most fixes have one such test, so passing none of a fix's goes unsaid. */
export function passedTestsLines(state: CellState): string[] {
  const tests = readPassedTests(state);
  if (!tests || (tests.passed === 0 && state.cell.bug.kind === 'fix')) return [];
  const total = counted(tests.total, 'fail-to-pass test');
  return [`It passed ${tests.passed} of ${total} (${percent(tests.share)})`];
}

export function testNames(state: CellState): string[] {
  const verdict = state.verdict;
  if (!verdict) return [];
  const explained = state.attempt?.left_out_reasons ?? {};
  const ignored = verdict.ignored_changes.filter((path) => !Object.hasOwn(explained, path));
  return [
    ...verdict.failed.map((id) => `Still fails: ${id}`),
    ...verdict.broke.map((id) => `Broke: ${id}`),
    ...ignored.map((path) => `Edit ignored: ${path}`),
    ...(verdict.flaky ?? []).map((id) => `Varied, so not counted: ${id}`),
    ...(verdict.already_failing ?? []).map(
      (id) => `Failed at the baseline too, so not counted: ${id}`,
    ),
    ...describeTestsUsed(verdict, wordsOf([state.cell.bug])),
  ];
}

export function testsOf(state: CellState): string[] {
  const oracle = state.verdict?.oracle;
  return [
    ...testNames(state),
    ...(oracle ? [`$ ${oracle.command}`, oracle.output_tail.trimEnd()] : []),
  ];
}

function describeTestsUsed({ tests_from, renames }: Verdict, words: Words): string[] {
  if (renames)
    return Object.entries(renames).map(([from, to]) => `Renamed in the tests: ${from} to ${to}`);
  if (tests_from === 'baseline') return [];
  const owner = tests_from === 'fix' ? words.change : tests_from;
  return [`The other tests were the ${owner}'s versions.`];
}
