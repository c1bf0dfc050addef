import type { CellState } from '../evidence/cell-state.ts';
import { costOf, formatUsd, tokensOf } from '../evidence/cost.ts';

export function attemptLines(state: CellState): string[] {
  const { cell, attempt, entry } = state;
  if (!attempt || !entry || state.state === 'running') return [];
  const cost = costOf(attempt, cell.candidate.price);
  const basis = cost.usd === null ? '' : ` (${cost.basis})`;
  const time = attempt.seconds === null ? '' : `, ${attempt.seconds}s`;
  const ending = `${attempt.ended}, ${attempt.reason}${time}`;
  return [
    `Attempt ${entry.number}: ${ending}; isolation: ${attempt.isolation}`,
    `Cost: ${formatUsd(cost.usd)}${basis}; tokens: ${tokensOf(attempt.usage) ?? 'unknown'}`,
    ...(attempt.refused_hosts ?? []).map((host) => `Refused host: ${host}`),
  ];
}

export function testNames(state: CellState): string[] {
  const verdict = state.verdict;
  if (!verdict) return [];
  return [
    ...verdict.failed.map((id) => `Still fails: ${id}`),
    ...verdict.broke.map((id) => `Broke: ${id}`),
    ...verdict.ignored_changes.map((path) => `Edit ignored: ${path}`),
    ...(verdict.tests_from === 'baseline'
      ? []
      : [`The other tests were the ${verdict.tests_from}'s versions.`]),
  ];
}

export function testsOf(state: CellState): string[] {
  const oracle = state.verdict?.oracle;
  return [
    ...testNames(state),
    ...(oracle ? [`$ ${oracle.command}`, oracle.output_tail.trimEnd()] : []),
  ];
}
