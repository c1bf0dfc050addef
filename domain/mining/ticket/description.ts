import type { Kind, TicketSource } from '../../../manifest/types.ts';
import type { Solution } from '../../audit/solution.ts';
import { dictatesChange, tellsOfFixedCode, tellsSymptom } from '../../audit/wording.ts';
import { withoutMergeLine } from '../merges.ts';
import { wholeSentences } from './sentences.ts';

/** What the author says of a change. The first sentence is the best title. */
export interface Description {
  source: TicketSource;
  sentences: string[];
}

interface Told {
  changelog: string;
  message: string;
  /** The title and the text of the pull request. */
  request?: string;
}

const LONGEST_BESIDE_EXAMPLE = 600;
const LONGEST = 2000;
const CODE_NAME = /`([\w.]+)(?:\(\))?`|\b(\w*(?:[a-z][A-Z]|_)\w+)/g;

export function describeChange(
  kind: Kind,
  { changelog, message, request = '' }: Told,
  solution: Solution,
  hasExample: boolean,
): Description {
  const read = (text: string): string[] => wholeSentences(text, solution);
  const [ofChangelog, ofCommit] = [read(changelog), read(withoutMergeLine(message))];
  if (kind === 'feature') {
    const sentences = withoutRepeats([...ofChangelog, ...ofCommit, ...read(request)]);
    const source = ofChangelog.length > 0 ? 'changelog' : 'commit';
    return { source, sentences: openingOf(sentences, LONGEST) };
  }
  const [subject, ...body] = withoutRepeats(ofCommit);
  const ofBehaviour = body.filter((one) => isOfBehaviour(one, solution));
  const symptoms = ofBehaviour.filter(tellsSymptom);
  const details = symptoms.length > 0 ? symptoms : ofBehaviour;
  const givesWay = subject === undefined || (dictatesChange(subject) && symptoms.length > 0);
  const room = hasExample ? LONGEST_BESIDE_EXAMPLE : LONGEST;
  const told: Description[] = [
    { source: 'changelog', sentences: ofChangelog.filter((one) => !dictatesChange(one)) },
    { source: 'commit', sentences: openingOf(givesWay ? details : [subject, ...details], room) },
    { source: 'changelog', sentences: ofChangelog },
  ];
  return told.find(({ sentences }) => sentences.length > 0) ?? { source: 'commit', sentences: [] };
}

/** A changelog's entry is often the commit's subject again. */
function withoutRepeats(sentences: string[]): string[] {
  const keys = sentences.map((one) => one.toLowerCase().replace(/[^\p{L}\d]/gu, ''));
  return sentences.filter((_, index) =>
    keys.slice(0, index).every((earlier) => !earlier.includes(keys[index] ?? '')),
  );
}

/** A long message starts with the behaviour, and goes on to the cause and the work. */
function openingOf(sentences: string[], room: number): string[] {
  const lengthUpTo = (index: number): number => sentences.slice(0, index + 1).join(' ').length;
  return sentences.filter((_, index) => index === 0 || lengthUpTo(index) <= room);
}

/** A name from the code that the tests never use is one of its insides, and points at the cause. */
function isOfBehaviour(sentence: string, { oracleFiles }: Solution): boolean {
  const tests = [...oracleFiles.values()].join('\n');
  const names = [...sentence.matchAll(CODE_NAME)].flatMap(([, quoted, bare]) =>
    (quoted ?? bare ?? '').split('.'),
  );
  if (names.some((name) => !tests.includes(name))) return false;
  return !dictatesChange(sentence) && !tellsOfFixedCode(sentence);
}
