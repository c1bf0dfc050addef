import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import type { TestSyntax } from './checks.ts';
import type { Move, MovedTest } from './moves.ts';
import type { PatchSyntax } from './patch-syntax.ts';

/** A stretch of a file's text. */
export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  text: string;
}

export interface Declaration extends Span {
  name: string;
  /** The grammar's name for its node, such as "function_item". */
  kind: string;
  isPrivate: boolean;
}

/** A test inside a source file. `scope` names the blocks around it, and is empty at the top. */
export interface InlineTest extends Span {
  scope: string;
}

/** An item's documentation. Where it has none, the span is empty and shows where it would go. */
export interface Doc extends Span {
  item: string;
  /** What must follow a text that is put where there was none. */
  separator: string;
}

/** What some code refers to. */
export interface References {
  names: Set<string>;
  strings: string[];
  /** As they are written, such as "./helper.js" or "pkg.util". */
  imports: string[];
}

/** A parsed file, as plain data. */
export interface SourceFile {
  path: string;
  text: string;
  names: Token[];
  /** Without their quotes. */
  strings: Token[];
  comments: Span[];
  /** What other files can name: no local variables. */
  declarations: Declaration[];
  inlineTests: InlineTest[];
  /** Where each block that may hold inline tests ends, by its scope. */
  scopeEnds: Map<string, number>;
  /** What its inline tests refer to, and what the rest does. */
  ofTests: References;
  ofCode: References;
}

/** How a language's files are read, and how they load each other. */
export interface Syntax {
  /** Those that it reads, by their names in `LANGUAGES`. */
  languages: string[];
  /** The grammar's names for its nodes. */
  nodes: Record<'names' | 'strings' | 'comments' | 'functions' | 'declarations', string[]>;
  /** The names that one of `nodes.declarations` declares. By default, its "name" fields. */
  declaredBy?(node: Node, isLocal: boolean): Node[];
  isPrivate(name: string, declaration: Node): boolean;
  /** Whether, in this code, the name is the runtime's or another package's. */
  isFromOutside?(name: string, code: string): boolean;
  findImports(root: Node): string[];
  /** What serves as a comment, beside `nodes.comments`. */
  findDocumentation?(root: Node): Node[];
  /** For a language that keeps tests inside its source files. */
  findInlineTests?(root: Node): Pick<SourceFile, 'inlineTests' | 'scopeEnds'>;
  /** For a language that runs the examples in its documentation. `marker` starts such an example. */
  doctests?: { marker: string; findDocs(root: Node): Doc[] };
  /** Names that declare a module and do not use it. */
  findModuleNames?(root: Node): Node[];
  /** Whether the project's users can import it, in a language whose packages list no exports. */
  isPublic?(file: SourceFile, paths: string[]): boolean;
  /** Whether the file is what an import of its folder loads. */
  standsForFolder?(path: string): boolean;
  /** A file that loads `target` holds one of these texts, unless it imports its own folder. */
  searchTerms(target: SourceFile): string[];
  loads(references: References, from: string, target: SourceFile): boolean;
  /** The text of a test, made to load a file that has moved. Doing it twice changes nothing more. */
  followMove(text: string, move: Move, test: MovedTest): string;
  /** Its tests see private names only from inside the package, and so must move with it. */
  keepsTestsInPackage?: boolean;
  /** A name that is missing keeps a whole file of tests from running. */
  isCompiled?: boolean;
  tests: TestSyntax;
  patches: PatchSyntax;
  /** Imports that only tests have, and those that tests mostly have. */
  testFramework?: RegExp;
  assertLibrary?: RegExp;
}

/** A file's name with no folder and no extension. */
export function fileStem(path: string): string {
  return posix.parse(path).name;
}

export function folderName(path: string): string {
  return posix.basename(posix.dirname(path));
}

/** Whether `path` is `tail`, or ends with it after a slash. */
export function endsWithPath(path: string, tail: string): boolean {
  return `/${path}`.endsWith(`/${tail}`);
}

export function nodesOf(root: Node, types: string | string[]): Node[] {
  return root.descendantsOfType(types).filter((node) => node !== null);
}

export function fieldsOf(node: Node, name: string): Node[] {
  return node.childrenForFieldName(name).filter((child) => child?.isNamed === true) as Node[];
}

export function spanOf(node: Node): Span {
  return { start: node.startIndex, end: node.endIndex };
}

export function isWithin(span: Span, outer: Span[]): boolean {
  return outer.some(({ start, end }) => span.start >= start && span.end <= end);
}

/** The text with each of these spans, which do not overlap, replaced. */
export function replaceSpans(text: string, replacements: Token[]): string {
  const lastFirst = replacements.toSorted((left, right) => right.start - left.start);
  return lastFirst.reduce(
    (rest, span) => rest.slice(0, span.start) + span.text + rest.slice(span.end),
    text,
  );
}

/** The text with spaces in place of its comments, so that every line stays where it is. */
export function withoutComments({ text, comments }: SourceFile): string {
  return withBlanks(text, comments);
}

export function withBlanks(text: string, spans: Span[]): string {
  const blanks = spans.map(({ start, end }) => ({
    start,
    end,
    text: text.slice(start, end).replace(/[^\n]/g, ' '),
  }));
  return replaceSpans(text, blanks);
}
