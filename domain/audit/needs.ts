// What an oracle needs of an attempt, beyond behaviour: the modules, names, signatures and exact
// texts that the real fix brought. No agent can know them unless the ticket tells.

import { syntaxFor } from '../../adapters/ecosystems/index.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import type { Member } from '../../adapters/syntax/outline.ts';
import { fileStem, isWithin, type Span } from '../../adapters/syntax/syntax.ts';
import { groupBy } from '../bench/maps.ts';
import { type ChangedFile, narrowed, readChangedFile } from './changed-file.ts';
import { findSharedTexts } from './shared-texts.ts';
import { readUnparsed, type Sides } from './unparsed.ts';

export interface NeededMember extends Member {
  /** The file from which the tests take it. */
  path: string;
  /** False if only its signature has changed. */
  isNew: boolean;
  /** The baseline has this name nowhere, so the tests can mean nothing else by it. */
  isNovel: boolean;
}

/** Where a test file uses a private name that the baseline lacks. `test` is unset outside any test. */
export interface PrivateUse {
  path: string;
  test?: string;
}

export interface Needs {
  /** New files that the tests load. */
  modules: string[];
  members: NeededMember[];
  /** New names that nothing declares, such as the keys of options. */
  names: string[];
  texts: string[];
  privateUses: PrivateUse[];
}

export interface Change {
  baseline: string;
  /** The text of each source file that the fix changed, and of each file of the oracle. */
  source: Map<string, string>;
  oracle: Map<string, string>;
  /** Ids of tests that do not judge, and so need nothing. */
  leftOut?: string[];
}

const SHORTEST_NAME = 4;

export async function readNeeds(repository: Repository, change: Change): Promise<Needs> {
  const read = async (files: Map<string, string>): Promise<ChangedFile[]> => {
    const before = await repository.texts(change.baseline, [...files.keys()]);
    return Promise.all(
      [...files].map(([path, text]) => readChangedFile(path, before.get(path), text)),
    );
  };
  const source = (await read(change.source)).map(withoutInlineTests);
  const oracle = (await read(change.oracle)).map((file) => judgingPart(file, change.leftOut));
  const unparsed = readUnparsed({ source, oracle });
  if (unparsed) return findUnparsedNeeds(repository, change.baseline, unparsed);
  const members = findChangedMembers(source, oracle);
  const names = findSharedNames(source, oracle).filter(
    (name) => !members.some((member) => member.name === name),
  );
  const texts = findSharedTexts(source, oracle);
  const needles = [...members.map(({ name }) => name), ...names, ...texts];
  const known = await repository.findStrings(change.baseline, needles);
  const needed = members
    .map((member) => ({ ...member, isNovel: !known.has(member.name) }))
    .filter((member) => member.isNovel || isMeant(member, oracle));
  return {
    modules: findNewModules(source, oracle, needed),
    members: needed,
    names: names.filter((name) => !known.has(name)),
    texts: longestOf(texts.filter((text) => !known.has(text))),
    privateUses: oracle.flatMap((file) => findPrivateUses(file, needed)),
  };
}

/** A new file that is named after a new name is where a class loader looks for it. */
async function findUnparsedNeeds(
  repository: Repository,
  baseline: string,
  { source, oracle, names }: Sides & { names: string[] },
): Promise<Needs> {
  const texts = findSharedTexts(source, oracle);
  const known = await repository.findStrings(baseline, [...names, ...texts]);
  const added = source.filter(({ path, isNew }) => isNew && names.includes(fileStem(path)));
  return {
    modules: added.map(({ path }) => path),
    members: [],
    names: names.filter((name) => !known.has(name)),
    texts: longestOf(texts.filter((text) => !known.has(text))),
    privateUses: [],
  };
}

/** Whether an id is that of the test with this name or title, or of one of its cases. */
export function isIdOf(id: string, test: string): boolean {
  const index = id.lastIndexOf(test);
  const [before, after] = [id.slice(0, index), id.slice(index + test.length)];
  return index >= 0 && /(^|[:.>›] ?|\/| )$/.test(before) && /^($|[[(/]| [>›#(])/.test(after);
}

function withoutInlineTests(file: ChangedFile): ChangedFile {
  return narrowed(file, (span) => !isWithin(span, file.source?.inlineTests ?? []));
}

function judgingPart(file: ChangedFile, leftOut: string[] = []): ChangedFile {
  const inline = file.source?.inlineTests ?? [];
  const idle = file.after.tests.filter(({ name }) => leftOut.some((id) => isIdOf(id, name)));
  const isTest = (span: Span): boolean => inline.length === 0 || isWithin(span, inline);
  return narrowed(file, (span) => isTest(span) && !isWithin(span, idle));
}

/** A compiler finds a name in any file of a package, so there a file matters only for its names. */
function findNewModules(
  source: ChangedFile[],
  oracle: ChangedFile[],
  needed: NeededMember[],
): string[] {
  return source
    .filter((file) => file.isNew && isLoaded(file, oracle))
    .map(({ path }) => path)
    .filter((path) => !syntaxFor(path)?.isCompiled || needed.some((one) => one.path === path));
}

/** What the fix declares anew or with another signature, and the oracle names. */
function findChangedMembers(
  source: ChangedFile[],
  oracle: ChangedFile[],
): Omit<NeededMember, 'isNovel'>[] {
  const old = source.flatMap(({ before }) => before.members);
  const changed = source.flatMap((file) =>
    file.after.members.flatMap((member) => {
      const { name, owner, signature } = member;
      const earlier = old.filter((one) => one.name === name && one.owner === owner);
      const isSame = !file.isNew && earlier.some((one) => one.signature === signature);
      const isAdded = file.addedNames.some(({ text }) => text === name) || earlier.length > 0;
      if (isSame || !isAdded || !oracle.some((test) => usesOf(name, test).length > 0)) return [];
      const path = (owner ? undefined : findExporter(name, source, oracle)) ?? file.path;
      return [{ ...member, path, isNew: earlier.length === 0 }];
    }),
  );
  return [...groupBy(changed, identityOf).values()].flatMap((same) => same.slice(0, 1));
}

/** A function may have overloads. A field is one, though it is both declared and assigned. */
function identityOf({ owner, name, signature }: Member): string {
  return `${owner} ${signature.includes('(') ? signature : name}`;
}

/** The tests may import a name from a package's index, and not from the file that declares it. */
function findExporter(
  name: string,
  source: ChangedFile[],
  oracle: ChangedFile[],
): string | undefined {
  const loaded = source.filter((file) => isLoaded(file, oracle));
  if (loaded.some(({ after }) => after.members.some((one) => one.name === name))) return undefined;
  return loaded.find(
    ({ path, addedNames }) =>
      syntaxFor(path)?.standsForFolder?.(path) && addedNames.some(({ text }) => text === name),
  )?.path;
}

/** Where the added tests have a name that is not their own: in code, or in a path such as a mock's. */
function usesOf(name: string, test: ChangedFile): Span[] {
  const isOwn = test.after.ownNames.has(name) && !test.source?.inlineTests.length;
  if (isOwn) return [];
  const inPaths = test.addedTexts.filter(({ text }) => /^[\w.]+$/.test(text));
  return [
    ...test.addedNames.filter(({ text }) => text === name),
    ...inPaths.filter(({ text }) => text.endsWith(`.${name}`)),
  ];
}

/** A common name, such as "get", is this member's only if the tests know its owner too. */
function isMeant({ owner }: Member, oracle: ChangedFile[]): boolean {
  return !owner || oracle.some(({ source }) => source?.names.some(({ text }) => text === owner));
}

function isLoaded({ path, source: target }: ChangedFile, oracle: ChangedFile[]): boolean {
  const syntax = syntaxFor(path);
  if (!syntax || !target) return false;
  return oracle.some(
    ({ path: from, source }) =>
      source !== undefined &&
      syntaxFor(from) === syntax &&
      syntax.loads(source.ofCode, from, target),
  );
}

function findSharedNames(source: ChangedFile[], oracle: ChangedFile[]): string[] {
  const added = new Set(source.flatMap(({ addedNames }) => addedNames.map(({ text }) => text)));
  const used = oracle.flatMap(({ path, source: test, addedNames, after }) => {
    const code = test?.text ?? '';
    return addedNames
      .filter(({ text }) => text.length >= SHORTEST_NAME && added.has(text))
      .filter((name) => !after.ownNames.has(name.text) && isReached(name, code))
      .filter(({ text }) => !syntaxFor(path)?.isFromOutside?.(text, code));
  });
  return [...new Set(used.map(({ text }) => text))];
}

/** Called, reached through a dot or given as an option. A variable that both happen to have is not. */
function isReached({ start, end }: Span, code: string): boolean {
  return /(\.|::)$/.test(code.slice(start - 2, start)) || /^(\(|:[^=]|=[^=])/.test(code.slice(end));
}

/** A text that is part of another is told with it. */
function longestOf(texts: string[]): string[] {
  return texts.filter((text) => !texts.some((other) => other !== text && other.includes(text)));
}

/** In a compiled language, no test of a file builds if one of them lacks a name. */
function findPrivateUses(file: ChangedFile, members: NeededMember[]): PrivateUse[] {
  const { path, after } = file;
  const tests = syntaxFor(path)?.isCompiled ? [] : after.tests;
  return members
    .filter(({ isNew, isPrivate }) => isNew && isPrivate)
    .flatMap(({ name }) => usesOf(name, file))
    .map((use) => ({ path, test: tests.findLast((test) => isWithin(use, [test]))?.name }));
}
