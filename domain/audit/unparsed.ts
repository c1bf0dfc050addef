// What a change's tests need, in a language that has no parser. Words and quotes are alike in most.

import { posix } from 'node:path';
import { isCodeFile } from '../../adapters/syntax/languages.ts';
import type { Token } from '../../adapters/syntax/syntax.ts';
import { isCodeLine } from '../judge/hunks.ts';
import type { ChangedFile } from './changed-file.ts';

const DATA = /\.(json|ya?ml|toml|xml|html?|md|txt|csv)$|(^|\/)[^.]+$/;
const STRING = /(["'])((?:\\.|(?!\1).)*)\1/g;
const NAME = /(?<![\w$])[A-Za-z_]\w{3,}/g;

export interface Sides {
  source: ChangedFile[];
  oracle: ChangedFile[];
}

/** Undefined unless the tests are code, and no file has a parser. */
export function readUnparsed({ source, oracle }: Sides): (Sides & { names: string[] }) | undefined {
  if ([...source, ...oracle].some((file) => file.source)) return undefined;
  const endings = (files: ChangedFile[]): string[] => files.map(({ path }) => posix.extname(path));
  const shared = endings(source).filter((ending) => endings(oracle).includes(ending));
  const isCode = ({ path }: ChangedFile): boolean =>
    isCodeFile(path) || (shared.includes(posix.extname(path)) && !DATA.test(path));
  if (!source.some(isCode)) return undefined;

  // A test may call a function inside a string, so only the source's strings are left out.
  const declared = new Set(codeOf(source.filter(isCode)).replace(STRING, '""').match(NAME));
  const used = codeOf(oracle.filter(isCode));
  const names = [...used.matchAll(NAME)]
    .filter(({ 0: name, index }) => declared.has(name) && isUse(name, index, used))
    .map(([name]) => name);
  const withStrings = (file: ChangedFile): ChangedFile =>
    isCode(file) ? { ...file, addedTexts: file.addedTexts.flatMap(stringsIn) } : file;
  return {
    source: source.map(withStrings),
    oracle: oracle.map(withStrings),
    names: [...new Set(names)],
  };
}

/** The added lines, less comments. */
function codeOf(files: ChangedFile[]): string {
  const lines = files.flatMap(({ addedTexts }) => addedTexts.map(({ text }) => text));
  return lines
    .filter(isCodeLine)
    .map((line) => line.replace(/ (\/\/|# ).*/, ''))
    .join('\n');
}

/** A variable that both happen to have is none. */
function isUse(name: string, index: number, code: string): boolean {
  const [before, after] = [
    code.slice(Math.max(0, index - 2), index),
    code.slice(index + name.length),
  ];
  if (/(\.|::|->|\\)$/.test(before) || /^(\(|::)/.test(after)) return true;
  const isAssigned = new RegExp(`\\b${name} *:?=(?!=)`).test(code);
  return !isAssigned && /[A-Z]|\w_\w/.test(name);
}

function stringsIn({ text, start }: Token): Token[] {
  if (!isCodeLine(text)) return [];
  return [...text.matchAll(STRING)].map(({ 2: inner = '', index }) => ({
    text: inner,
    start: start + index + 1,
    end: start + index + 1 + inner.length,
  }));
}
