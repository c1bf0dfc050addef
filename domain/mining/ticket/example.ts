import { posix } from 'node:path';
import { syntaxFor } from '../../../adapters/ecosystems/index.ts';
import { excerptTest, type TestExcerpt } from '../../../adapters/syntax/excerpt-test.ts';
import { escapeRegExp } from '../../../adapters/text/regexp.ts';
import { leaksIn } from '../../audit/in-text.ts';
import { type Solution, withoutExample } from '../../audit/solution.ts';
import type { Armed } from '../../judge/arming.ts';
import { codeBlock } from '../../report/markup.ts';

/** One failure at the baseline, put as a user would put it. */
export interface Example {
  /** Serves if nothing else gives the ticket one. */
  title: string;
  text: string;
  /** The lines of the oracle that it was made from, as "path:1,2". */
  from: string;
  /** Whether the oracle checks nothing else. */
  isAll: boolean;
}

type Failure = Armed['failures'][number];

const MOST_CODE = 1500;
const MOST_VALUE = 600;
const MOST_MESSAGE_LINES = 14;

/** Paths of the machine, and addresses in memory, which differ between runs. */
const UNSTEADY =
  /(?:file:\/\/)?\/(?:workspace|deps|tmp|home|private|var)\/[^\s'"),]+| at 0x[0-9a-f]+/g;
const ERROR_NAME =
  /^(?:[\w.]+\.)?(?!Assertion|Failed)(\w*(?:Error|Exception|Warning))\b(?<!^Error)|^(panic):/;
const EXPECTS_ERROR = /raises|throws|rejects/i;
const CALL = /([A-Za-z_][\w.:]*)\(/g;
const PLAIN_CALL =
  /^(len|str|list|set|String|JSON\.\w+|Object\.\w+|strings\.\w+|reflect\.\w+|(check|assert|expect).*|function|func|request)$/;

/**
 * Of the failures that can be shown with nothing else of the oracle, the one nearest in its words to
 * what is `told` of the fix, and then the shortest.
 */
export async function findExample(
  arming: Armed,
  solution: Solution,
  told = '',
): Promise<Example | undefined> {
  const { fail_to_pass: ids } = arming.proof;
  const innermost = ids.filter(
    (id) => !ids.some((other) => other.startsWith(`${id}/`) || other.startsWith(`${id} > `)),
  );
  const examples: { example: Example; nearness: number }[] = [];
  for (const failure of arming.failures.filter(({ id }) => innermost.includes(id))) {
    const example = await exampleOf(failure, solution);
    if (!example || givesAway(example, failure, solution)) continue;
    examples.push({ example, nearness: countSharedWords(told, failure.id) });
  }
  examples.sort(
    (left, right) =>
      right.nearness - left.nearness || left.example.text.length - right.example.text.length,
  );
  const best = examples[0]?.example;
  return best && { ...best, isAll: best.isAll && innermost.length === 1 };
}

/** Words are told apart by their first five letters, and names in code are split into theirs. */
function countSharedWords(left: string, right: string): number {
  const stemsOf = (text: string): string[] =>
    (text.match(/[A-Za-z][a-z]{2,}/g) ?? []).map((word) => word.slice(0, 5).toLowerCase());
  const others = new Set(stemsOf(right));
  return new Set(stemsOf(left).filter((stem) => others.has(stem))).size;
}

async function exampleOf(
  failure: Failure,
  { oracleFiles }: Solution,
): Promise<Example | undefined> {
  for (const [path, text] of oracleFiles) {
    const syntax = syntaxFor(path);
    const place = { ...failure, lines: linesIn(failure.trace, path) };
    const excerpt = syntax && (await excerptTest(syntax, path, text, place));
    if (!excerpt || excerpt.code.length > MOST_CODE) continue;
    const code = [...(failure.parameters ?? []), excerpt.code].join('\n');
    return {
      title: titleOf(excerpt.code, failure),
      text: [
        'To reproduce:',
        codeBlock(code, posix.extname(path).slice(1)),
        ...outcomeOf(excerpt, failure),
      ].join('\n\n'),
      from: `${path}:${excerpt.lines.join(',')}`,
      isAll: !excerpt.leavesChecks,
    };
  }
  return undefined;
}

function linesIn(trace: string, path: string): number[] {
  const place = new RegExp(`(?<![\\w.-])${escapeRegExp(posix.basename(path))}:(\\d+)`, 'g');
  return [...trace.matchAll(place)].map(([, line]) => Number(line));
}

/** The test's own words for what it expects are used where the runner's value is long or missing. */
function outcomeOf(excerpt: TestExcerpt, { expected, actual, message }: Failure): string[] {
  const isShort = (value: string | undefined): value is string =>
    value !== undefined && value.length <= MOST_VALUE;
  const isValue = excerpt.expected?.startsWith('`') !== false;
  const wanted =
    isValue && isShort(expected) ? quoted(expected) : excerpt.expected && ` ${excerpt.expected}`;
  const said = message
    .trim()
    .split('\n')
    .slice(0, MOST_MESSAGE_LINES)
    .join('\n')
    .slice(0, MOST_VALUE);
  const got = isShort(actual) ? actual : said;
  const hasThrown = !wanted && ERROR_NAME.test(message) && !EXPECTS_ERROR.test(excerpt.code);
  return [
    (wanted || hasThrown) && `Expected:${wanted || ' no error'}`,
    got ? `Got:${quoted(got)}` : 'That is not what happens.',
  ].filter((line) => typeof line === 'string');
}

/** A value as it follows a label. */
function quoted(value: string): string {
  const steady = value.replace(UNSTEADY, '…');
  return /[\n`]/.test(steady) ? `\n\n${codeBlock(steady)}` : ` \x60${steady}\x60`;
}

function titleOf(code: string, { message }: Failure): string {
  const namesIn = (line: string): string[] => [...line.matchAll(CALL)].map(([, name = '']) => name);
  const calls = code
    .split('\n')
    .filter((line) => /^\S/.test(line))
    .reverse()
    .flatMap(namesIn);
  const name = calls.find((one) => !PLAIN_CALL.test(one));
  const [, error, panic] = message.match(ERROR_NAME) ?? [];
  const problem = error ?? panic ?? 'result';
  return name ? `Unexpected ${problem} from \x60${name}\x60` : `Unexpected ${problem}`;
}

function givesAway({ title, text, from }: Example, { id }: Failure, solution: Solution): boolean {
  const testName =
    id
      .split(/::| > /)
      .at(-1)
      ?.replace(/\[.*/, '') ?? '';
  const files = [...solution.oracleFiles.keys(), ...solution.paths].map((path) =>
    posix.basename(path),
  );
  const secrets = [
    ...files,
    ...(testName.length >= 12 && !testName.includes('/') ? [testName] : []),
  ];
  const leaks = leaksIn(`${title}\n${text}`, '', withoutExample(solution, [from]));
  return leaks.length > 0 || secrets.some((secret) => text.includes(secret));
}
