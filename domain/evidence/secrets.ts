import { escapeRegExp } from '../../adapters/text/regexp.ts';

const MASK = '[masked]';

/** A shorter value would mask ordinary words and numbers. */
const SHORTEST_SECRET = 8;

/** As base64 is wrapped in a file, or in a JSON string. */
const LINE_BREAK = String.raw`(?:\r?\n|\\n)?`;

const LABELLED_SECRET =
  /((?:key|token|password|secret|authorization)["']?\s*[=:]\s*["']?(?:Bearer |Basic )?)[\w./+=-]{8,}/gi;

/** Values that must not be stored. More may be learnt while an agent runs. */
export class Secrets {
  /** Longest first, since one may hold another. */
  private patterns: { value: string; pattern: RegExp }[] = [];

  constructor(values: string[] = []) {
    this.add(values);
  }

  get values(): string[] {
    return this.patterns.map(({ value }) => value);
  }

  add(values: string[]): void {
    const withLines = values.flatMap((value) => [value, ...value.split(/\r?\n/)]);
    this.patterns = [...new Set([...this.values, ...withLines])]
      .filter((value) => value.length >= SHORTEST_SECRET)
      .sort((left, right) => right.length - left.length)
      .map((value) => ({ value, pattern: patternOf(value) }));
  }

  /** Those that occur in the text, in any form. */
  foundIn(text: string): string[] {
    return this.patterns.flatMap(({ value, pattern }) => (text.search(pattern) < 0 ? [] : value));
  }

  readonly mask = (text: string): string =>
    this.patterns.reduce((masked, { pattern }) => masked.replace(pattern, MASK), text);
}

/** Matches a value as it is, in JSON, in a URL, in bytes that were read as latin1, and in base64. */
function patternOf(value: string): RegExp {
  const bytes = Buffer.from(value);
  const written = [
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(bytes.toString()),
    bytes.toString('latin1'),
    Buffer.from(value, 'utf16le').toString('latin1'),
    value,
  ];
  const forms = [...written.map(escapeRegExp), ...[0, 1, 2].map((at) => base64Pattern(bytes, at))];
  return new RegExp([...new Set(forms)].join('|'), 'g');
}

/** The base64 digits that do not depend on what surrounds the bytes, `offset` bytes into a group. */
function base64Pattern(bytes: Buffer, offset: number): string {
  const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
  const [start, end] = [(offset * 4) / 3, ((offset + bytes.length) * 4) / 3];
  const digits = [...encoded.slice(Math.ceil(start), Math.floor(end))];
  return digits.map((digit) => digit.replace('+', '[+-]').replace('/', '[/_]')).join(LINE_BREAK);
}

/** For output in which the secrets are not known: masks whatever is labelled as one. */
export function maskSecrets(text: string): string {
  return text
    .replace(LABELLED_SECRET, `$1${MASK}`)
    .replace(/\/\/[^/\s@:]+:[^/\s@]+@/g, `//${MASK}@`);
}
