const MASK = '[masked]';

/** A shorter value would mask ordinary words and numbers. */
const SHORTEST_SECRET = 8;

const SECRET_NAME = /key|token|secret|passw|auth|credential/i;
const SECRET_LOOK = /^(?=.*\d)\w[\w+/=.-]{15,}$|:\/\/[^/]*@/;
const LABELLED_SECRET =
  /((?:key|token|password|secret|authorization)["']?\s*[=:]\s*["']?(?:Bearer |Basic )?)[\w./+=-]{8,}/gi;

/** Values that must not be stored. More may be learnt while an agent runs. */
export class Secrets {
  private forms: string[] = [];

  constructor(values: string[] = []) {
    this.add(values);
  }

  add(values: string[]): void {
    const forms = values.flatMap((value) => [
      value,
      ...value.split('\n'),
      JSON.stringify(value).slice(1, -1),
    ]);
    const all = new Set([...this.forms, ...forms]);
    this.forms = [...all].filter((form) => form.length >= SHORTEST_SECRET);
    this.forms.sort((left, right) => right.length - left.length);
  }

  readonly mask = (text: string): string =>
    this.forms.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
}

/**
 * The values that may be secrets, by their name or their look. A word such as "production" is also
 * in code.
 */
export function secretsIn(variables: Record<string, string | undefined>): string[] {
  return Object.entries(variables).flatMap(([name, value = '']) => {
    return SECRET_NAME.test(name) || SECRET_LOOK.test(value) ? [value] : [];
  });
}

/** For output in which the secrets are not known: masks whatever is labelled as one. */
export function maskSecrets(text: string): string {
  return text
    .replace(LABELLED_SECRET, `$1${MASK}`)
    .replace(/\/\/[^/\s@:]+:[^/\s@]+@/g, `//${MASK}@`);
}

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}
