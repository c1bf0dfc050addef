import { unescape as decodeUrlPart } from 'node:querystring';

type Variables = Record<string, string | undefined>;

const SECRET_NAME =
  /key|token|secret|passw|auth(?!or(?!iz))|credential|(^|_)(pat|dsn|pass)($|_)|_pwd$/i;
const KNOWN_PREFIX = /^(sk-|gh[opsu]_|github_pat_|glpat-|xox\w-|AKIA|AIza|hf_|npm_)\S{12,}$/;
const RANDOM_LOOK = /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w+=-]{20,}$/;
/** Also fits a model's name or a commit's id. */
const LOOSE_LOOK = /^(?=.*\d)\w[\w+/=.-]{15,}$/;
const URL_LOGIN = /:\/\/(([^/\s:]*)(?::([^/\s]*))?)@/;

/** The values that are secrets by their name or their look, and the logins in URLs. */
export function secretsIn(variables: Variables): string[] {
  return Object.entries(variables).flatMap(([name, value = '']) => {
    const isNamed = SECRET_NAME.test(name) && !isPlaceholder(name, value);
    const isSecret = isNamed || KNOWN_PREFIX.test(value) || RANDOM_LOOK.test(value);
    return [...(isSecret ? [value] : []), ...loginsIn(value)];
  });
}

/** For variables whose values a user keeps out of the manifests, and so more likely secrets. */
export function possibleSecretsIn(variables: Variables): string[] {
  const suspect = Object.values(variables).flatMap((value = '') =>
    LOOSE_LOOK.test(value) ? value : [],
  );
  return [...new Set([...secretsIn(variables), ...suspect])];
}

/** A password may be a plain word, but an API key never is. */
function isPlaceholder(name: string, value: string): boolean {
  return /api_?key/i.test(name) && /^[a-z]{1,12}$/i.test(value);
}

function loginsIn(url: string): string[] {
  const [, login, user, password] = url.match(URL_LOGIN) ?? [];
  if (!login) return [];
  // As in postgres:postgres, which would mask an ordinary word.
  const parts = password && password !== user ? [login, password] : [login];
  return [...new Set([...parts, ...parts.map((part) => decodeUrlPart(part))])];
}
