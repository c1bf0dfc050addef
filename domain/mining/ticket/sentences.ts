import { wholeWord } from '../../../adapters/text/regexp.ts';
import { leaksIn, looksLikeCode } from '../../audit/in-text.ts';
import type { Solution } from '../../audit/solution.ts';
import { SENTENCE_END } from '../../audit/wording.ts';

const REFERENCE = String.raw`(?:(?:[\w.-]+/[\w.-]+)?#\d+|\bgh-\d+|https?://(?:www\.)?git(?:hub|lab)\S*[\w/])`;
const REFERRING = String.raw`\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|cc|see|related|issue|bug|for|to|in|per)\b`;

/** What says nothing to an agent, in the order in which it is taken out. */
const NOISE = [
  // What the form of a pull request leaves: its advice, headings and check boxes.
  /<!--[\s\S]*?-->|(?<=\n)(#{1,6} | *[-*] \[[ xX]\]).*/g,
  /```[\s\S]*?(```|$)|^( {4}|\t).*$/gm,
  /^([\w-]+-by|Change-Id|BREAKING CHANGE|PR-URL): .*$|^\(cherry picked .*$/gim,
  new RegExp(String.raw` *(\([^()]*${REFERENCE}[^()]*\)|\[[^[\]]*${REFERENCE}[^[\]]*\])`, 'gi'),
  new RegExp(
    `[,;]? *(?:and )?(?:${REFERRING}:? *)*${REFERENCE}(?:(?:,| and)? +${REFERENCE})*:?`,
    'gi',
  ),
  /(?<=[.!]) +thanks( to)? @.*/gi,
  /[ ,(-]*\b(by|thanks( to)?) @[\w-]+\)?/gi,
];

/** A squashed pull request lists its commits so. From three on, they tell of the work and not the bug. */
const SQUASHED_COMMIT = /(?<=\n\n)\* .*(?=\n\n|\s*$)/g;
const FEWEST_SQUASHED = 3;

/** It refers to a sentence that may have been cut. */
const CONNECTIVE = /^(However|Also|Therefore|Thus|So|In fact), /;

const MARKDOWN_LINK = /\[([^\]]+)\]\([^)]+\)/g;
/** Such as "fix:", "[Fix]" or "0.11.11:". The scope of "fix(api):" says what it is about, and stays. */
const TAG =
  /^(?:\[[^\]]*\]|v?\d+(?:\.\d+)+:?|(?:bug|bugfix|fix|feat|feature|chore|refactor|perf|tests?)!?(?:\(([^)]*)\))?!?:) */i;
/** Such as "[skip ci]". */
const CLOSING_TAG = / \[[\w -]+\]$/;

/** What points at the fix, whichever fix it is. */
const POINTERS = [
  /\b(?=[0-9a-f]*\d)(?=[0-9a-f]*[a-f])[0-9a-f]{7,64}\b/,
  /[\w./-]+\.(?:[cm]?[jt]sx?|pyi?|go|rs|java|kt)\b(?<!\b[Nn]ode\.js)/,
];

/**
 * The sentences of a commit message or a changelog entry, less references and code blocks. One that
 * gives the fix away loses that phrase if it can, and is otherwise left out whole.
 */
export function wholeSentences(text: string, solution: Solution): string[] {
  const inner = solution.names.filter(
    (name) => looksLikeCode(name) && !solution.oracleText.includes(name),
  );
  const paths = solution.paths.map((path) => wholeWord(path));
  const secrets = [...POINTERS, ...paths, ...inner.map((name) => wholeWord(name))];
  // The first sentence may be the only description, so it is left out only for what the audit blocks.
  const givesAway = (sentence: string, index: number): boolean =>
    (index === 0 ? paths : secrets).some((secret) => secret.test(sentence)) ||
    leaksIn(sentence, '', solution).length > 0;
  const sentences = splitSentences(text)
    .map((sentence) => secrets.reduce(withoutPhrase, sentence))
    .filter((sentence, index) => /\p{L}/u.test(sentence) && !givesAway(sentence, index))
    .map((sentence) => capitalised(sentence.replace(CONNECTIVE, '')));
  return [...new Set(sentences)];
}

function splitSentences(text: string): string[] {
  const unlinked = text.replaceAll('\r\n', '\n').replace(MARKDOWN_LINK, '$1');
  const isSquashed = (unlinked.match(SQUASHED_COMMIT)?.length ?? 0) >= FEWEST_SQUASHED;
  const noises = isSquashed ? [SQUASHED_COMMIT, ...NOISE] : NOISE;
  const clean = noises.reduce((rest, noise) => rest.replace(noise, ''), unlinked);
  return clean
    .split(/\n\s*\n|\n *[-*] +/)
    .map((paragraph) => paragraph.replace(/\s+/g, ' ').replace(/^[ .,:;*-]+|[ ,:;-]+$/g, ''))
    .flatMap((paragraph) => withoutTags(paragraph).split(SENTENCE_END));
}

function withoutTags(paragraph: string): string {
  return paragraph.replace(CLOSING_TAG, '').replace(TAG, (_, scope) => (scope ? `${scope}: ` : ''));
}

/** Such as "in lib.js" or ", since 0a1b2c3". */
function withoutPhrase(sentence: string, secret: RegExp): string {
  const phrase = `,? (?:in|from|since|of|after) (?:commit )?\\x60?(?:${secret.source})\\x60?`;
  return sentence.replace(new RegExp(phrase, 'g'), '');
}

/** A first word that may be a name in the code stays as it is. */
function capitalised(sentence: string): string {
  return sentence.replace(/^[a-z]+(?= )/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}
