// Guesses, by English words alone, whether a sentence tells what goes wrong or how it was fixed.
// A guess chooses among sentences and orders the review. It blocks nothing.

import type { Bug } from '../bench/project.ts';

const FEWEST_WORDS = 7;

/** Verbs that order a change of the code. Those for behaviour, such as "allow", are not here. */
const CHANGE_VERBS =
  `add adjust align append apply assign avoid bump cache call cast change check clean clone
compare compile consolidate convert copy create declare defer define delete deprecate disable drop
enable enforce ensure escape extract factor guard implement import improve initiali[sz]e inline introduce iterate
load lock make mark merge modify move optimi[sz]e pass patch pin pop port prefer push refactor
reimplement remove rename reorder replace reset restore restructure return revert rework rewrite
set simplify skip sort split store swap switch sync test thread tweak unify update upgrade use wrap write`.split(
    /\s+/,
  );

/** What many projects put before a commit's subject, such as "parser: ", but no error's name. */
const SCOPE = '(?!\\w*(?:error|exception|warning|panic):)(?:\\S+(?:(?:,| /| and) \\S+)*: )*';
const LEAD_IN = '(?:(?:also|always|now|only|just|instead|so|and|properly|correctly),? )*';
const VERB_ENDING = '(?:e?[ds]|[a-z]?ed)?';

const ORDERS_A_CHANGE = new RegExp(
  `^${SCOPE}${LEAD_IN}(?:${CHANGE_VERBS.join('|')})${VERB_ENDING} `,
  'i',
);

const TELLS_THE_FIX = [
  /\b(this|the|my) (commit|change|patch|PR|pull request|fix|solution|workaround)\b/i,
  /\b(fix\w*|solve\w*|avoid\w*|prevent\w*|address\w*|handle\w*|done)\b.* by (not )?\w+ing\b/i,
  /\b(we|I|let's) (now|need to|should|can|must|have to|use|add|check|just)\b/i,
  /\b(root cause|caused by|the (cause|reason) (is|was)|internally|under the hood|(unit ?|regression )tests?|test cases?)\b/i,
];

const SYMPTOM_STEMS = [
  'crash|panic|throw|thrown|rais|error|exception|fail|hang|leak|wrong|incorrect|improper|broke',
  'break|missing|lost|los[et]|ignor|unexpected|regress|bug|invalid|duplicat|infinite|overflow',
  'truncat|corrupt|expect|should|instead of|no longer|not\\b|never|cannot|gives|returns|shows|prints',
];

const SYMPTOM = new RegExp(`\\b(${SYMPTOM_STEMS.join('|')})|n't\\b`, 'i');

/** In a commit message, that is the code after the fix. */
const AFTERWARDS = /\bnow\b/i;

export const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.) +(?=[\p{Lu}`]|\w+\W?[a-z])/u;

/** Beside a symptom, the first word may be a noun, as in "Merge loses nested keys". */
export function dictatesChange(sentence: string): boolean {
  return (ORDERS_A_CHANGE.test(sentence) && !SYMPTOM.test(sentence)) || tellsTheFix(sentence);
}

function tellsTheFix(sentence: string): boolean {
  return TELLS_THE_FIX.some((pattern) => pattern.test(sentence));
}

export function tellsSymptom(sentence: string): boolean {
  return SYMPTOM.test(sentence) && !dictatesChange(sentence);
}

export function tellsOfFixedCode(sentenceOfCommit: string): boolean {
  return AFTERWARDS.test(sentenceOfCommit);
}

/** What may be wrong with how a bug report is put. A feature's request may well order a change. */
export function findWordingFault({
  kind,
  title,
  ticket,
  ticketSource,
}: Pick<Bug, 'kind' | 'title' | 'ticket' | 'ticketSource'>):
  | { name: string; reason: string }
  | undefined {
  if (kind === 'feature') return undefined;
  const prose = ticket.replace(/(`{3,})[\s\S]*?\1/g, '');
  const [heading = '', ...sentences] = [title, ...prose.split(/\n\s*\n/)].flatMap((paragraph) =>
    paragraph.replace(/\s+/g, ' ').trim().split(SENTENCE_END),
  );
  // In a body that a person wrote for users, an order may be a step that reproduces the bug.
  const dictates = ticketSource === 'commit' ? dictatesChange : tellsTheFix;
  const order = dictatesChange(heading) ? heading : sentences.find(dictates);
  if (order)
    return { name: 'dictates-change', reason: `The ticket may dictate the change: "${order}"` };
  if ([heading, ...sentences].some(tellsSymptom) && !isThin(`${title} ${ticket}`, FEWEST_WORDS))
    return undefined;
  return { name: 'no-symptom', reason: 'The ticket may not say what goes wrong.' };
}

/**
 * Whether a ticket says too little to act on. Links and references say nothing to an agent with no
 * network.
 */
export function isThin(text: string, fewest: number): boolean {
  const said = text.replace(
    /https?:\S+|\b(fix(e[sd])?|close[sd]?|resolve[sd]?|see|bug|issue|todo)\b/gi,
    ' ',
  );
  return (
    (said.match(/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|\p{L}+/gu) ?? []).length <
    fewest
  );
}
