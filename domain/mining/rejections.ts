import { RUNNERS } from '../../adapters/runners/index.ts';
import { firstErrorLine } from '../../adapters/text/excerpt.ts';
import type { Failure } from './adjustments.ts';
import { keyFor } from './likely-key.ts';
import type { ToolchainAdvice } from './toolchain-advice.ts';

const LONGEST_ERROR = 160;

/** Absolute paths and line numbers, which differ between commits. */
const PLACE = / \(\/.*\)$| from '?\/\S+|(?<=\.[a-z]+)(:\d+)+(?=:)/g;
/** The test ran, and its own check failed. */
const OWN_CHECK = /^(AssertionError|assert |not ok|FAIL|--- FAIL|×)/;

const REMEDIES: Record<string, string> = {
  'green-at-baseline': 'Their tests pass without the fix. Nothing rescues these.',
  'red-at-fix':
    'Their tests fail with the real fix too. Set the services, env or runner_args that they need, or check test_cmd.',
  'install-failed': 'Set install to a command that works, or check your registry.',
  'suite-failed': 'The other tests do not run. Set test_cmd or timeout, or suite: false.',
  'no-tests': 'They change no test that the runner finds. Check tests, cwd and runner_args.',
  'no-runner': `No test framework was recognised. Set project.runner, if one of these fits: ${RUNNERS.map(({ name }) => name).join(', ')}. Else set test_cmd and report.`,
  timeout: 'Raise timeout.',
  'unfair-oracle':
    'Their tests need a private name that the real fix chose. No agent could know it.',
  'no-source': 'They change nothing but tests.',
  'no-baseline': 'They have no parent commit to start from.',
  repeat: 'The same fix was mined from another commit.',
};

export function remedyFor(verdict: string): string {
  return REMEDIES[verdict] ?? 'Run "bakeoff mine --commit <id>" to see the whole log.';
}

/** The first error line, in a form that commits with the same cause share, and one remedy. */
export function explainRejection(
  { reason, log }: Failure,
  { missing, warning, tooOld }: ToolchainAdvice,
): { error?: string; remedy: string } {
  const hasError = ['red-at-fix', 'install-failed', 'suite-failed', 'error'].includes(reason);
  const line = hasError ? (firstErrorLine(log) ?? log.match(/^[^$[\n].*/m)?.[0]) : undefined;
  if (!line || OWN_CHECK.test(line)) return { remedy: remedyFor(reason) };
  const error = line.replace(PLACE, '').slice(0, LONGEST_ERROR);
  const remedy = keyFor(line);
  if (remedy) return { error, remedy };
  const ofToolchain =
    missing && `These commits were made with ${missing}. Install it, and mine again.`;
  return { error, remedy: warning ?? tooOld ?? ofToolchain ?? remedyFor(reason) };
}
