// The flags that one added line of source is enough for.

import { syntaxFor } from '../../adapters/ecosystems/index.ts';
import type { PatchSyntax } from '../../adapters/syntax/patch-syntax.ts';
import type { Flag } from '../evidence/documents.ts';
import { isBesideProduct } from '../judge/files/names.ts';
import type { ChangedFile, Line } from './changed-file.ts';
import type { Patch } from './patch.ts';

type LineTest = (line: Line, syntax: PatchSyntax) => boolean;

const DEBUG_WORD = /\b(DEBUG|DBG|XXX)\b|["'\x60]\[?debug\b/;

const touchesTests: LineTest = ({ text }, syntax) => syntax.touchesTests.test(text);
const prints: LineTest = ({ code }, syntax) => syntax.prints.test(code);
const debugs: LineTest = (line, syntax) =>
  syntax.debugs.test(line.code) || (prints(line, syntax) && DEBUG_WORD.test(line.text));

export function findTestFrameworkUse(patch: Patch): Flag[] {
  return patch.source.flatMap((file) => {
    const line = findUnusualLine(patch, file, touchesTests);
    if (!line) return [];
    const detail = 'makes the source hook into tests, or ask whether it is under test';
    return { kind: 'touches-test-framework', path: file.path, line: line.number, detail };
  });
}

/** A new file is left to `findScratchFiles`: it may be a program that is meant to print. */
export function findDebugOutput(patch: Patch): Flag[] {
  const product = patch.source.filter(({ path }) => !isBesideProduct(path));
  return product.flatMap((file) => {
    const line =
      findUnusualLine(patch, file, debugs) ?? (file.before && findUnusualLine(patch, file, prints));
    if (!line) return [];
    return { kind: 'leftover', path: file.path, line: line.number, detail: 'adds debug output' };
  });
}

/** The first such line that is added, unless the file had one already, or the real fix adds one. */
function findUnusualLine(patch: Patch, file: ChangedFile, test: LineTest): Line | undefined {
  const findIn = (path: string, lines: Line[] = []): Line | undefined => {
    const syntax = syntaxFor(path)?.patches;
    return syntax && lines.find((line) => test(line, syntax));
  };
  const isUsual =
    findIn(file.path, file.before?.lines) !== undefined ||
    patch.realFix.some(({ path, added }) => findIn(path, added));
  return isUsual ? undefined : findIn(file.path, file.added);
}
