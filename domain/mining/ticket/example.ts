import { posix } from 'node:path';
import { syntaxFor } from '../../../adapters/ecosystems/index.ts';
import {
  excerptFailure,
  excerptNewChecks,
  type TestExcerpt,
} from '../../../adapters/syntax/excerpt-test.ts';
import { isCodeFile } from '../../../adapters/syntax/languages.ts';
import { TestFile } from '../../../adapters/syntax/test-file.ts';
import { withFileTree } from '../../../adapters/syntax/tree-sitter.ts';
import { escapeRegExp } from '../../../adapters/text/regexp.ts';
import { chooseVaried, wordsIn } from '../../../adapters/text/varied.ts';
import type { Kind } from '../../../manifest/types.ts';
import { leaksIn } from '../../audit/in-text.ts';
import { type Solution, withoutExample } from '../../audit/solution.ts';
import { groupBy } from '../../bench/maps.ts';
import type { Armed } from '../../judge/arming.ts';
import { hunksOf } from '../../judge/hunks.ts';
import { findDataCases } from './data-cases.ts';
import { type Case, printCases, titleOf } from './example-text.ts';

/** What a ticket shows of the oracle. */
export interface Examples {
  /** Serves if nothing else gives the ticket one. */
  title: string;
  text: string;
  /** The lines of the oracle that they were made from, each as "path:1,2". */
  from: string[];
  /** Whether the oracle checks nothing else. */
  isAll: boolean;
}

export interface ExampleSources {
  kind: Kind;
  arming: Armed;
  solution: Solution;
  /** The oracle's files as the baseline has them. */
  before: Map<string, string>;
  /** What the author says of the change. */
  told: string;
}

const MOST_EXAMPLES: Record<Kind, number> = { fix: 4, feature: 3 };
const MOST_TEXT = 6000;
const FEWEST_NEW_WORDS = 2;
const SHORT_CODE = 400;
const FEWEST_JOINED = 4;
const MOST_JOINED = 8;

/**
 * First the case that is nearest in its words to what is told of the change, and then those that
 * differ most from it. A case that only repeats another with other values stays hidden.
 */
export async function findExamples(sources: ExampleSources): Promise<Examples | undefined> {
  const { kind, arming, told } = sources;
  const ids = innermostOf(arming.proof.fail_to_pass);
  const files = secretFilesOf(sources.solution);
  const all = (await findCases(sources, ids)).map((one) => ({
    ...one,
    setUp: one.setUp.filter((step) => !files.some((name) => step.includes(name))),
  }));
  const nearness = ({ ids: [id = ''] }: Case): number => countSharedWords(told, id);
  const ranked = all
    .filter((one) => !givesAway([one], sources))
    .sort(
      (left, right) =>
        Number(right.failure !== undefined) - Number(left.failure !== undefined) ||
        nearness(right) - nearness(left) ||
        left.code.length - right.code.length,
    );
  const cases = chooseCases(ranked, sources);
  if (!cases[0]) return undefined;
  const isCovered = (one: Case): boolean => cases.some((shown) => contains(shown, one));
  const isShownWhole = (one: Case): boolean => !one.leavesChecks && one.ids.length <= 1;
  return {
    title: titleOf(cases[0], kind),
    text: printCases(cases, kind),
    from: placesOf(cases),
    isAll:
      isQuotedWhole(all, cases) ||
      (cases.every(isShownWhole) &&
        all.every((one) => isCovered(one) || cases.some(({ ids }) => ids[0] === one.ids[0])) &&
        ids.every((id) => cases.some((one) => one.ids.includes(id)))),
  };
}

/** Tests that have no parser are not told apart, so all of their new lines must be shown. */
function isQuotedWhole(all: Case[], shown: Case[]): boolean {
  return all.every(
    (one) =>
      !syntaxFor(one.path) && isCodeFile(one.path) && shown.some((other) => contains(other, one)),
  );
}

/** Cases that are harmless alone may together show too much of a hidden one. Then the later gives way. */
function chooseCases(ranked: Case[], sources: ExampleSources): Case[] {
  const chosen = chooseVaried(ranked, {
    wordsOf: ({ setUp, code, expected = '' }) => wordsIn([...setUp, code, expected].join(' ')),
    sizeOf: ({ code }) => code.length,
    most: MOST_EXAMPLES[sources.kind],
    room: MOST_TEXT,
    fewestNewWords: FEWEST_NEW_WORDS,
  });
  const harmful = chosen.find((_, index) =>
    givesAway(withoutContained(chosen.slice(0, index + 1)), sources),
  );
  if (!harmful) return withoutContained(chosen);
  return chooseCases(
    ranked.filter((one) => one !== harmful),
    sources,
  );
}

function innermostOf(ids: string[]): string[] {
  return ids.filter(
    (id) => !ids.some((other) => other.startsWith(`${id}/`) || other.startsWith(`${id} > `)),
  );
}

async function findCases(sources: ExampleSources, ids: string[]): Promise<Case[]> {
  const { kind, solution, before } = sources;
  const [ofTests, ofData]: [Case[], Case[]] = [[], []];
  for (const [path, text] of solution.oracleFiles) {
    const hunks = await hunksOf(path, before.get(path) ?? '', text);
    const syntax = syntaxFor(path);
    if (!syntax) {
      ofData.push(...findDataCases(hunks, solution.titles));
      continue;
    }
    const added = hunks.flatMap(({ start, added }) => added.map((_, index) => start + index + 1));
    const own = ids.filter((id) => !isOfOtherFile(id, path, solution));
    const read = (file: TestFile): Case[] => casesIn(file, path, own, sources);
    ofTests.push(
      ...(await withFileTree(path, text, (root) =>
        read(new TestFile(syntax, root, text, new Set(added), kind === 'feature')),
      )),
    );
  }
  // Data matters if a test that is shown names it, or if a test fails that the commit left alone.
  const hasOldTest = ids.some((id) => !ofTests.some((one) => one.isNew && one.ids.includes(id)));
  const isNamed = ({ path }: Case): boolean =>
    ofTests.some(({ code }) => code.includes(posix.basename(path)));
  const data = ofData.filter((one) => hasOldTest || isNamed(one));
  return [...ofTests.filter(({ isNew }) => isNew || data.length === 0), ...data];
}

function isOfOtherFile(id: string, path: string, { oracleFiles }: Solution): boolean {
  // An id names its file, or else its package's folder.
  const names = (file: string): boolean =>
    id.includes(file) || id.includes(`/${posix.dirname(file)}::`);
  return !names(path) && [...oracleFiles.keys()].some(names);
}

/** A fix's failures as they were observed, and the checks that the commit adds as they are written. */
function casesIn(file: TestFile, path: string, ids: string[], sources: ExampleSources): Case[] {
  const { kind, arming } = sources;
  const named = ids.flatMap((id) => {
    const [test, other] = file.findByName(id);
    return test && !other ? [{ id, test }] : [];
  });
  const written = [...groupBy(named, ({ test }) => test)].flatMap(([test, own]) => {
    const ownIds = own.map(({ id }) => id);
    const excerpts = excerptNewChecks(file, test, ownIds);
    return excerpts.map((excerpt): Case => ({ ...excerpt, path, ids: ownIds, isNew: true }));
  });
  const failures = arming.proof.red === 'compile' ? [] : arming.failures;
  const observed = failures.flatMap((failure): Case[] => {
    const isNew = written.some((one) => one.ids.includes(failure.id));
    if (!ids.includes(failure.id) || (isNew && kind === 'feature')) return [];
    const excerpt = excerptFailure(file, { ...failure, lines: linesIn(failure.trace, path) });
    return excerpt ? [{ ...excerpt, path, ids: [failure.id], isNew, failure }] : [];
  });
  const isObserved = (one: TestExcerpt): boolean =>
    observed.some(({ lines }) => one.lines.every((line) => lines.includes(line)));
  return [...observed, ...withShortOnesJoined(written.filter((one) => !isObserved(one)))];
}

/** Many tests of one check each make one example, as the rows of a table do. One stays hidden. */
function withShortOnesJoined(cases: Case[]): Case[] {
  const short = cases.filter(({ isOnlyChecks, code }) => isOnlyChecks && code.length <= SHORT_CODE);
  const groups = [...groupBy(short, ({ setUp }) => setUp.join('\n')).values()].filter(
    (group) => group.length >= FEWEST_JOINED,
  );
  const joined = groups.flatMap((group) => {
    const chosen = chooseVaried(group, {
      wordsOf: ({ code }) => wordsIn(code),
      sizeOf: ({ code }) => code.length,
      most: Math.min(MOST_JOINED, group.length - 1),
      room: MOST_TEXT / MOST_EXAMPLES.feature,
    });
    const shown = group.filter((one) => chosen.includes(one));
    return group.slice(0, 1).map((first) => ({
      ...first,
      code: shown.map(({ code }) => code).join('\n'),
      ids: shown.flatMap(({ ids }) => ids),
      lines: shown.flatMap(({ lines }) => lines),
      leavesChecks: true,
    }));
  });
  return [...joined, ...cases.filter((one) => !groups.flat().includes(one))];
}

function linesIn(trace: string, path: string): number[] {
  const place = new RegExp(`(?<![\\w.-])${escapeRegExp(posix.basename(path))}:(\\d+)`, 'g');
  return [...trace.matchAll(place)].map(([, line]) => Number(line));
}

/** Words are told apart by their first five letters, and names in code are split into theirs. */
function countSharedWords(left: string, right: string): number {
  const stemsOf = (text: string): string[] =>
    (text.match(/[A-Za-z][a-z]{2,}/g) ?? []).map((word) => word.slice(0, 5).toLowerCase());
  const others = new Set(stemsOf(right));
  return new Set(stemsOf(left).filter((stem) => others.has(stem))).size;
}

/** A failure that a longer excerpt shows too gives way to it, and hands it what was observed. */
function withoutContained(cases: Case[]): Case[] {
  const isInside = (inner: Case, outer: Case): boolean =>
    inner.failure !== undefined && !outer.failure && contains(outer, inner);
  return cases
    .filter((one) => !cases.some((other) => isInside(one, other)))
    .map((one) => ({
      ...one,
      failure: (cases.find((other) => isInside(other, one)) ?? one).failure,
    }));
}

function contains(outer: Case, inner: Case): boolean {
  return outer.path === inner.path && inner.lines.every((line) => outer.lines.includes(line));
}

function placesOf(cases: Case[]): string[] {
  return [...groupBy(cases, ({ path }) => path)].map(([path, own]) => {
    const lines = new Set(own.flatMap((one) => one.lines));
    return `${path}:${[...lines].sort((left, right) => left - right).join(',')}`;
  });
}

function givesAway(cases: Case[], { kind, solution }: ExampleSources): boolean {
  const text = printCases(cases, kind);
  const testNames = cases
    .flatMap(({ ids }) => ids)
    .map((id) => (id.split(/::| > /).at(-1) ?? '').replace(/\[.*/, ''))
    .filter((name) => name.length >= 12 && !name.includes('/'));
  const files = secretFilesOf(solution);
  const leaks = leaksIn(text, '', withoutExample(solution, placesOf(cases)));
  return leaks.length > 0 || [...files, ...testNames].some((secret) => text.includes(secret));
}

function secretFilesOf({ oracleFiles, paths }: Solution): string[] {
  const testFiles = [...oracleFiles.keys()].filter(syntaxFor);
  return [...testFiles, ...paths].map((path) => posix.basename(path));
}
