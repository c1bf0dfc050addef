import type { Retry } from './agent.ts';

const BAD_LOGIN_STATUSES = [401, 403];

/** From this one on, a status is our proxy's word that it could not reach the host. */
const FIRST_PROXY_STATUS = 590;

const OVERLOAD = /overload|rate.?limit|too many requests|high demand|at capacity|server error/i;

/** Google words a limit per minute in the same way, but then says when to try again. */
const SPENT_QUOTA = /exceeded your current quota/i;
const TIME_TO_RETRY = /retry (in|after) \d/i;

/**
 * Whether waiting is of no use: the login is bad, or the quota is spent. So is it when a provider
 * that has never responded cannot be reached, since its address is then likely to be wrong.
 */
export function willNotPass(retry: Retry, hasResponded: boolean): boolean {
  const { cause, status, hasFallback } = retry;
  if (hasFallback) return false;
  if (status !== undefined && BAD_LOGIN_STATUSES.includes(status)) return true;
  if (SPENT_QUOTA.test(cause)) return !TIME_TO_RETRY.test(cause);
  return !hasResponded && !isOverload(retry);
}

function isOverload({ cause, status }: Retry): boolean {
  if (status === undefined) return OVERLOAD.test(cause);
  return status === 429 || (status >= 500 && status < FIRST_PROXY_STATUS);
}

export function describeRetry({ cause, status }: Retry): string {
  const lacksStatus = status !== undefined && !cause.includes(String(status));
  return (lacksStatus ? `${status} ${cause}` : cause).slice(0, 250);
}

/** The HTTP status that a message names, as in "unexpected status 529". */
export function statusIn(message: string): number | undefined {
  const digits = message.match(/\bstatus:? (\d{3})\b/)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
