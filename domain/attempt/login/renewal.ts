import type { LoginContent, Renewal } from '../../../adapters/agents/login.ts';
import { parseJsonLine } from '../../../adapters/text/lines.ts';

/** The part of a login that a renewal changes. */
export function renewedPartOf(login: LoginContent, { fields }: Renewal): LoginContent {
  return Object.fromEntries(fields.map((field) => [field, login[field]]));
}

/** Empty for a login that cannot be renewed, such as an API key. */
export function refreshTokenOf(login: LoginContent, renewal: Renewal): string {
  const token = fieldOf(login, renewal.refreshToken);
  return typeof token === 'string' ? token : '';
}

/** When its access token expires, in milliseconds. 0 if it does not say. */
export function expiryOf(login: LoginContent, renewal: Renewal): number {
  const value = fieldOf(login, renewal.expiry);
  if (typeof value === 'number') return value;
  const [, payload = ''] = String(value).split('.');
  const claims = parseJsonLine<{ exp?: unknown }>(Buffer.from(payload, 'base64url').toString());
  return typeof claims?.exp === 'number' ? claims.exp * 1000 : 0;
}

/** An agent may also empty or spoil its copy, and that must not log the user out. */
export function isRenewalOf(before: LoginContent, after: LoginContent, renewal: Renewal): boolean {
  const isLater = expiryOf(after, renewal) > expiryOf(before, renewal);
  return isLater && refreshTokenOf(after, renewal) !== '';
}

function fieldOf(login: LoginContent, path: string): unknown {
  let value: unknown = login;
  for (const field of path.split('.')) value = (value as LoginContent | undefined)?.[field];
  return value;
}
