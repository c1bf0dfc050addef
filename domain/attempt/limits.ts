import type { Ending, Reader } from '../../adapters/agents/agent.ts';
import { describeRetry } from '../../adapters/agents/retries.ts';
import type { Clock } from '../../adapters/system/clock.ts';
import type { Candidate } from '../bench/candidates.ts';
import { costOfUsage } from '../evidence/cost.ts';
import { capEnforcer } from './access.ts';

const WATCH_MS = 500;

/**
 * Ends a run that has reached its cap, or whose provider keeps failing. The signal's reason is the
 * ending.
 */
export function watchLimits(
  candidate: Candidate,
  reader: Reader,
  clock: Clock,
): { signal: AbortSignal; stop(): void } {
  const controller = new AbortController();
  const timer = setInterval(() => {
    clock.setWaiting(reader.waitsFor?.() !== undefined);
    const ending =
      checkCap(candidate, reader) ??
      reader.givesUp?.() ??
      checkWait(reader, clock.waitedMs, candidate.timeoutMs);
    if (ending) controller.abort(ending);
  }, WATCH_MS);
  return { signal: controller.signal, stop: () => clearInterval(timer) };
}

function checkCap(candidate: Candidate, reader: Reader): Ending | undefined {
  const { maxCostUsd, price } = candidate;
  if (maxCostUsd === undefined || capEnforcer(candidate) !== 'bakeoff') return undefined;
  const spent = costOfUsage(reader.usage(), price).usd ?? 0;
  return spent > maxCostUsd ? { kind: 'budget', reason: 'reached its cap' } : undefined;
}

/**
 * An agent may wait on its provider for as long as its timeout, in all. A single delay that is
 * longer than that is not waited for.
 */
export function checkWait(reader: Reader, waitedMs: number, timeoutMs: number): Ending | undefined {
  const retry = reader.waitsFor?.();
  if (!retry || Math.max(waitedMs, retry.delayMs ?? 0) <= timeoutMs) return undefined;
  return {
    kind: reader.hasSpoken?.() ? 'interrupted' : 'blocked',
    reason: `the wait for the provider outlasts the timeout: ${describeRetry(retry)}`,
  };
}
