import { linesFromError } from '../../adapters/text/excerpt.ts';
import type { Bug } from '../../domain/bench/project.ts';
import type { Strength } from '../../domain/evidence/documents.ts';
import type { Armed, Arming } from '../../domain/judge/arming.ts';
import type { Reason } from '../../domain/judge/proof.ts';
import { type Outcome, outputOf, rootOf } from '../../pipeline/outcome.ts';
import type { Task } from '../../pipeline/rule.ts';
import { arm } from '../../rules/arm.ts';
import { inspect } from '../../rules/inspect.ts';
import { install } from '../../rules/install.ts';
import { prove } from '../../rules/prove.ts';
import { setup } from '../../rules/setup.ts';
import { strength } from '../../rules/strength.ts';

/** What is known of a task. Views are made of these answers, and never work anything out again. */
export type Peek = <Output>(task: Task<Output>) => Outcome<Output> | undefined;

export interface BugStatus {
  bug: Bug;
  /** `unproven` is not tried yet, or tried with other inputs. */
  state: 'armed' | 'rejected' | 'unproven';
  reason: Reason | null;
  detail: string;
  changed: string[];
  arming?: Arming;
  /** The first step's result, while only the suite has still to run. */
  proved?: Armed;
  /** Only once `arm --strength` has measured it. */
  strength?: Strength;
}

const EXPLANATIONS: Partial<Record<Reason, string>> = {
  'green-at-baseline':
    'The oracle passes without the fix, so it proves nothing. Choose a test that shows the bug.',
  'red-at-fix':
    'The oracle fails with the real fix too. Check the oracle, fix_source, install and build.',
  flaky:
    'The oracle does not give the same result each time. Make it steady, or choose another bug.',
  'no-tests':
    'The oracle ran no test that judges. Check its content, oracle_match and oracle_leave_out.',
  'suite-failed':
    'The other tests do not run with the real fix, so nothing would catch a regression. Check test_cmd and timeout, or set suite to related or false.',
  timeout: 'The oracle did not end in time. Raise timeout, or choose another test.',
};

/** With `prove` as the last step, a bug counts as armed once its oracle is proved. */
export function bugStatusOf(bug: Bug, peek: Peek, lastStep = arm): BugStatus {
  const outcome = peek(lastStep(bug)) ?? peek(prove(bug));
  const first = outputOf(peek(prove(bug)));
  const arming = first?.armed === false ? first : outputOf(peek(lastStep(bug)));
  const base = { bug, reason: null, detail: '', changed: [], arming };
  if (arming?.armed) return { ...base, state: 'armed', strength: outputOf(peek(strength(bug))) };
  if (arming) {
    const shown = { 'red-at-fix': arming.logs.fix, 'suite-failed': arming.logs.suite }[
      arming.reason as string
    ];
    const log = shown ? `\n${linesFromError(shown, 12)}` : '';
    return {
      ...base,
      state: 'rejected',
      reason: arming.reason,
      detail: EXPLANATIONS[arming.reason] + log,
    };
  }
  const fault = faultOf(bug, peek, outcome);
  if (fault) return { ...base, state: 'rejected', ...fault };
  const root = rootOf(outcome);
  const changed = root?.status === 'missing' ? root.changed : [];
  return { ...base, state: 'unproven', changed, proved: first?.armed ? first : undefined };
}

function faultOf(
  bug: Bug,
  peek: Peek,
  outcome: Outcome | undefined,
): { reason: Reason | null; detail: string } | undefined {
  const inspection = outputOf(peek(inspect(bug)));
  if (inspection?.found === false) return { reason: 'commit-missing', detail: inspection.why };
  const installed = outputOf(peek(install.fix(bug)))?.failure;
  if (installed)
    return {
      reason: 'install-failed',
      detail: `${installed}\nFix project.install, and run again.`,
    };
  const setUp = outputOf(peek(setup(bug)))?.failure;
  if (setUp)
    return { reason: 'setup-failed', detail: `${setUp}\nFix oracle.setup, and run again.` };
  const root = rootOf(outcome ?? peek(install.fix(bug)) ?? peek(inspect(bug)));
  return root?.status === 'failed' ? { reason: null, detail: root.error.message } : undefined;
}
