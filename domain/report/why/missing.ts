/** A service, program or package that a command could not find. */
export interface Missing {
  kind: 'service' | 'program' | 'package';
  /** Empty for a service that the error does not name. */
  name: string;
  /** The line that says so. */
  line: string;
}

/** Spares the other lines the patterns below. */
const HINT =
  /not found|refused|connect to|no module named|cannot find|no such file|no required module|no matching package|could not resolve|offline mode|failed to download|GOPROXY=off/gi;

const LONGEST_LINE = 600;

/** A line of source, of a diff or of a search's results, which only quotes an error. */
const QUOTATION =
  /^(?:[^\s:]+\.\w+:\d+:(?!\d+: )|[+-](?!bash)|\s*(?:\d+[\t→|]|\d+ \||#(?! Error)|\/\/|\* |>|['"`]|(?:assert|expect|raise|throw|return|except|catch|if|echo|print)\b))/;

/** Source code that holds an error's words in a string. */
const STRING_LITERAL = /[=(,]\s*['"`][^'"`]*(?:refused|connect to|no module named|cannot find)/i;
const RAISED = /^(?:E +)?[\w.]*(?:Error|Exception):/;

const PROGRAMS = [
  /^(?:\S*sh|\S+\.sh|make(?:\[\d+\])?): (?:(?:line )?\d+: )?(?:exec: )?([\w.+-]+): (?:command )?not found/,
  /^([\w.+-]+): (?:command )?not found\s*$/,
  /^\S+: (?:\d+: )?command not found: ([\w.+-]+)/,
  /^(?:\S*env: |timeout: failed to run command |make(?:\[\d+\])?: )['‘]?([\w+-][\w.+-]*)['’]?: No such file/,
  /exec: "([\w.+-]+)": executable file not found/,
  /^error: linker `([\w.+-]+)` not found/,
];

/** A path, or a part of a Python package that is there, is the project's own code. */
const PACKAGES = [
  /(?:Error|python[\d.]*): No module named '?(\w+)'?(?![\w.])/,
  /Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w.-]*)(?:\/[^']*)?'(?! or its corresponding)/,
  /(?:no required module provides|cannot find module providing) package ([\w./-]+)/,
  /^(?:go: )?(?:\S+: )?([\w./-]+)@v\S+: module lookup disabled/,
  /^error: (?:no matching package named|failed to download) `([\w-]+)/,
  /^\[ERROR\].*?(?:artifacts? could not be resolved:|offline mode and the artifact|Could not find artifact) ([\w.-]+:[\w.-]+)/,
];

const NO_CONNECTION =
  /connection (?:to \S+ )?refused|ECONNREFUSED(?!['"])|(?:could not|couldn't|can't|cannot|failed to) connect to (?:\w+ ){0,3}(?:server|daemon|redis|localhost|127\.)|connection to server on socket .* failed: No such file/i;
/** No agent has the internet, and a download that fails is no missing service. */
const DOWNLOAD = /proxy|registry|pypi|\/simple\/|^npm |^fatal: |:443\b|port[ =]443\b/i;

const SERVICES: [name: string, sign: RegExp][] = [
  ['PostgreSQL', /postgres|psycopg|psql|PGSQL|connection to server (?:at|on)|\b5432\b/i],
  ['MySQL', /mysql|mariadb|\b3306\b/i],
  ['Redis', /redis|\b6379\b/i],
  ['MongoDB', /mongo|\b27017\b/i],
  ['Docker', /docker/i],
];

/** Each thing once, with the last line that names it: a traceback ends with its plainest. */
export function findMissing(output: string): Missing[] {
  const found = hintedLines(output).flatMap((line) => missingIn(line) ?? []);
  const namesService = found.some(({ kind, name }) => kind === 'service' && name);
  const named = found.filter(({ name }) => name || !namesService);
  return [...new Map(named.map((one) => [keyOf(one), one])).values()];
}

export function keyOf({ kind, name }: Missing): string {
  return `${kind} ${name}`;
}

/** In our own words, so it quotes nothing of a test or a patch. */
export function describeMissing({ kind, name }: Missing): string {
  if (kind === 'service') return `${name || 'A service'} could not be reached`;
  return `The ${kind} ${name} was not found`;
}

/** Whether a ticket speaks of this very error. */
export function isToldIn(ticket: string, { kind, name }: Missing): boolean {
  if (kind === 'service') return NO_CONNECTION.test(ticket);
  const tellsOfIt = /not found|NotFound|no module named|cannot find|not installed|ImportError/i;
  return ticket.split('\n').some((line) => line.includes(name) && tellsOfIt.test(line));
}

function hintedLines(output: string): string[] {
  const lines: string[] = [];
  let end = -1;
  for (const { index } of output.matchAll(HINT)) {
    if (index < end) continue;
    const start = output.lastIndexOf('\n', index) + 1;
    const next = output.indexOf('\n', index);
    end = next < 0 ? output.length : next;
    lines.push(output.slice(start, Math.min(end, start + LONGEST_LINE)));
  }
  return lines;
}

function missingIn(text: string): Missing | undefined {
  if (QUOTATION.test(text)) return undefined;
  const line = text.trim();
  if (STRING_LITERAL.test(line) && !RAISED.test(line)) return undefined;
  const program = nameIn(line, PROGRAMS);
  if (program) return { kind: 'program', name: program, line };
  const name = nameIn(line, PACKAGES);
  if (name) return { kind: 'package', name, line };
  if (!NO_CONNECTION.test(line) || DOWNLOAD.test(line)) return undefined;
  return { kind: 'service', name: SERVICES.find(([, sign]) => sign.test(line))?.[0] ?? '', line };
}

function nameIn(line: string, patterns: RegExp[]): string | undefined {
  return patterns.map((pattern) => line.match(pattern)?.[1]).find(Boolean);
}
