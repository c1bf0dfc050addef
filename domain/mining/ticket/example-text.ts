import { posix } from 'node:path';
import { syntaxFor } from '../../../adapters/ecosystems/index.ts';
import type { TestExcerpt } from '../../../adapters/syntax/excerpt-test.ts';
import { isCodeFile } from '../../../adapters/syntax/languages.ts';
import type { Kind } from '../../../manifest/types.ts';
import { groupBy } from '../../bench/maps.ts';
import type { Armed } from '../../judge/arming.ts';
import { codeBlock } from '../../report/markup.ts';

type Failure = Armed['failures'][number];

/** A part of the oracle that a ticket could show. */
export interface Case extends TestExcerpt {
  path: string;
  /** The tests that it is part of. Data has none. */
  ids: string[];
  /** Whether the commit added to its test. */
  isNew: boolean;
  /** How it failed at the baseline, if that was seen. */
  failure?: Failure;
}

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
  /^(len|t\.Log|str|list|set|String|JSON\.\w+|Object\.\w+|strings\.\w+|reflect\.\w+|(check|assert|expect).*|function|func|request)$/;

/** Cases with the same set-up come together, and it is shown once. */
export function printCases(cases: Case[], kind: Kind): string {
  const ordered = [...groupBy(cases, ({ setUp }) => setUp[0]).values()].flat();
  const paragraphs = ordered.flatMap((one, index) => {
    const earlier = ordered[index - 1]?.setUp ?? [];
    const sharesSetUp = earlier.length > 0 && earlier.every((step) => one.setUp.includes(step));
    const setUp = one.setUp.filter((step) => !sharesSetUp || !earlier.includes(step));
    const code = [setUp.join('\n'), one.code].filter(Boolean).join('\n\n');
    return [
      `${openingOf(one, kind, index)}${sharesSetUp ? ', with the same set-up' : ''}:`,
      codeBlock(code, posix.extname(one.path).slice(1)),
      ...outcomeOf(one, kind),
    ];
  });
  return paragraphs.join('\n\n');
}

function openingOf({ path, failure }: Case, kind: Kind, index: number): string {
  if (!syntaxFor(path) && !isCodeFile(path))
    return `This should hold, written as in the test data \x60${path}\x60`;
  if (kind === 'feature') return index === 0 ? 'For example' : 'Another example';
  if (failure) return index === 0 ? 'To reproduce' : 'Another case';
  return index === 0 ? 'This should work' : 'This should work too';
}

/** The test's own words for what it expects are used where the runner's value is long or missing. */
function outcomeOf(one: Case, kind: Kind): string[] {
  if (!one.failure) return [];
  const { expected, actual, message } = one.failure;
  const isShort = (value: string | undefined): value is string =>
    value !== undefined && value.length <= MOST_VALUE;
  const isValue = one.expected?.startsWith('`') !== false;
  const wanted =
    isValue && isShort(expected) ? quoted(expected) : one.expected && ` ${one.expected}`;
  if (kind === 'feature') return wanted ? [`Expected:${wanted}`] : [];
  const said = message
    .trim()
    .split('\n')
    .slice(0, MOST_MESSAGE_LINES)
    .join('\n')
    .slice(0, MOST_VALUE);
  const got = isShort(actual) ? actual : said;
  const hasThrown = !wanted && ERROR_NAME.test(message) && !EXPECTS_ERROR.test(one.code);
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

export function titleOf({ code, failure }: Case, kind: Kind): string {
  const namesIn = (line: string): string[] => [...line.matchAll(CALL)].map(([, name = '']) => name);
  const calls = code
    .split('\n')
    .filter((line) => /^\S/.test(line))
    .reverse()
    .flatMap(namesIn);
  const name = calls.find((one) => !PLAIN_CALL.test(one));
  if (kind === 'feature') return name ? `New behaviour of \x60${name}\x60` : 'New behaviour';
  const [, error, panic] = failure?.message.match(ERROR_NAME) ?? [];
  const problem = error ?? panic ?? 'result';
  return name ? `Unexpected ${problem} from \x60${name}\x60` : `Unexpected ${problem}`;
}
