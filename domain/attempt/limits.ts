import type { Ending, Reader } from '../../adapters/agents/agent.ts';
import { endingOf } from '../../adapters/agents/endings.ts';
import { describeRetry } from '../../adapters/agents/retries.ts';
import type { Clock } from '../../adapters/system/clock.ts';
import type { Candidate } from '../bench/candidates.ts';
import { costOfSpending } from '../evidence/cost.ts';
import type { CapHolder } from './caps.ts';
import { readSpending } from './spending.ts';

/** `recurs` is set if the candidate's other drives would end in the same way. */
export type DriveEnding = Ending & { recurs?: boolean };

const WATCH_MS = 500;

/**
 * Ends a run that has reached its cap, or whose provider keeps failing. The signal's reason is the
 * ending.
 */
export function watchLimits(
  candidate: Candidate,
  capHolder: CapHolder,
  reader: Reader,
  clock: Clock,
): { signal: AbortSignal; stop(): void } {
  const controller = new AbortController();
  const timer = setInterval(() => {
    clock.setWaiting(reader.waitsFor?.() !== undefined);
    const ending =
      (capHolder === 'bakeoff' ? checkCap(candidate, reader) : undefined) ??
      reader.givesUp?.() ??
      checkWait(reader, clock.waitedMs, candidate.timeoutMs);
    if (ending) controller.abort(ending);
  }, WATCH_MS);
  return { signal: controller.signal, stop: () => clearInterval(timer) };
}

/** A cost that turns out to be unknown ends the run too, since no cap could hold it. */
export function checkCap(candidate: Candidate, reader: Reader): DriveEnding | undefined {
  const { maxCostUsd = Infinity, model, price } = candidate;
  const spending = readSpending(reader, model);
  const { usd } = costOfSpending(spending, price);
  if (usd !== null) return usd > maxCostUsd ? endingOf('cost-cap') : undefined;
  if (spending.served_models)
    return unheldCap(`the price of ${spending.served_models[0]} is not known. Give it a price`);
  if (reader.withholdsCost?.())
    return unheldCap('it tells no cost as it goes. Remove max_cost_usd, and use --approve');
  return undefined;
}

function unheldCap(cause: string): DriveEnding {
  return { kind: 'interrupted', reason: `its cap cannot be held, since ${cause}`, recurs: true };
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
