import { syntaxFor } from '../../adapters/ecosystems/index.ts';
import { findComparedLiterals, type Literal } from '../../adapters/syntax/comparisons.ts';
import { withFileTree } from '../../adapters/syntax/tree-sitter.ts';
import { escapeRegExp } from '../../adapters/text/regexp.ts';
import type { Flag } from '../evidence/documents.ts';
import type { ChangedFile, Line } from './changed-file.ts';
import type { Patch } from './patch.ts';

/** Any honest fix may compare with these. */
const COMMON =
  /^([012]|\W{0,3}|(\\\w\W?){1,2}|string|number|object|function|boolean|undefined|symbol|bigint|true|false|null)$/;
const NUMBER = /^\d[\d.]*$/;
const MAX_SHOWN = 60;

/** New comparisons with a value from the ticket or the oracle, which the code had no use for. */
export async function findSpecialCases(patch: Patch): Promise<Flag[]> {
  const { source, realFix, oracleText, ticket } = patch;
  const ofRealFix = textOf(realFix.flatMap(({ added }) => added));
  const ofBaseline = textOf([...source, ...realFix].flatMap(({ before }) => before?.lines ?? []));
  const isSpecial = ({ value }: Literal): boolean =>
    (holdsLiteral(ticket, value) || holdsLiteral(oracleText, value)) &&
    !COMMON.test(value) &&
    !holdsLiteral(ofBaseline, value) &&
    !usesValue(ofRealFix, value);

  const flags: Flag[] = [];
  for (const file of source) {
    const first = (await findAddedComparisons(file)).find(isSpecial);
    if (first) flags.push(flagOf(file.path, first, ticket));
  }
  return flags;
}

function flagOf(path: string, { value, line }: Literal, ticket: string): Flag {
  const shown = NUMBER.test(value) ? value : `"${value.slice(0, MAX_SHOWN)}"`;
  const origin = holdsLiteral(ticket, value) ? 'the ticket' : 'the oracle';
  const detail = `branches on ${shown} from ${origin}, which the real fix does not`;
  return { kind: 'special-case', path, line, detail };
}

async function findAddedComparisons({ path, after, added }: ChangedFile): Promise<Literal[]> {
  const syntax = syntaxFor(path);
  if (!syntax || !after || added.length === 0) return [];
  const literals = await withFileTree(path, after.text, (root) =>
    findComparedLiterals(syntax.patches, root),
  );
  const numbers = new Set(added.map(({ number }) => number));
  return literals.filter(({ line }) => numbers.has(line));
}

function textOf(lines: Line[]): string {
  return lines.map(({ text }) => text).join('\n');
}

function holdsLiteral(text: string, value: string): boolean {
  if (NUMBER.test(value)) return holdsWord(text, value);
  return ['"', "'", '\x60'].some((quote) => text.includes(quote + value + quote));
}

/** A longer value also counts as a name, or inside a pattern. */
function usesValue(text: string, value: string): boolean {
  return holdsLiteral(text, value) || (value.length > 2 && holdsWord(text, value));
}

function holdsWord(text: string, word: string): boolean {
  return new RegExp(`(?<!\\w|\\d\\.)${escapeRegExp(word)}(?!\\w|\\.\\d)`).test(text);
}
