import type { Outcome } from '../../pipeline/outcome.ts';
import type { Task } from '../../pipeline/rule.ts';
import type { Arming } from '../arm/arm.ts';
import type { Verdict } from '../evidence/documents.ts';
import type { Standing } from '../evidence/standing.ts';

/** A few words on how a task that ran came out. */
export function describeOutcome(task: Task, outcome: Outcome): string {
  if (outcome.status !== 'done') return outcome.status === 'failed' ? 'error' : 'stopped';
  switch (task.rule.name) {
    case 'arm':
      return describeArming(outcome.output as Arming);
    case 'drive':
      return describeDrive(outcome.output as Standing);
    case 'score':
      return (outcome.output as Verdict).quality ?? 'error';
    default:
      return outcome.passed ? 'done' : 'failed';
  }
}

export function describeArming(arming: Arming): string {
  if (!arming.armed) return arming.reason;
  const { fail_to_pass, pass_to_pass, flaky, red, evidence } = arming.proof;
  const notes = [
    evidence === 'exit-code'
      ? 'by exit code'
      : `${fail_to_pass.length} fail-to-pass, ${pass_to_pass.length} pass-to-pass`,
    red === 'compile' && 'RED only because the oracle does not load',
    flaky.length > 0 && `${flaky.length} flaky left out`,
  ];
  return `armed, ${notes.filter(Boolean).join(', ')}`;
}

function describeDrive(standing: Standing): string {
  return 'attempt' in standing
    ? `${standing.attempt.ended}, ${standing.attempt.reason}`
    : standing.status;
}
