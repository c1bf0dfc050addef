import type { Tree } from '../tree.ts';

export interface File {
  path: string;
  text: string;
}

/** A file's move, with the edits that keep the code working. */
export interface Move {
  to: string;
  /** Called on a tree in which the file has moved. */
  follow?(tree: Tree): void;
}

/** What the benchmark knows of a language. It shares none of this with the judge, on purpose. */
export interface Language {
  code: RegExp;
  /** Tests, with their helpers and fixtures. */
  tests: RegExp;
  /** Where the tests begin, in a source file that ends with its own. */
  inlineTests?: RegExp;
  grammarOf(path: string): string;

  /** The project's usual test command, by the manifest's `runner`. */
  commands: Record<string, string>;
  /** Each captures the name of what failed, in the output of those commands. */
  failures: RegExp[];

  /** Captures the name of a private function where it is defined. */
  privateFunction: RegExp;
  /** Undefined if this module cannot be moved. */
  moveModule(path: string, tree: Tree): Move | undefined;
  /** Leaves the tree alone if it has no level to raise. `source` may be made to need the new one. */
  raiseLevel(tree: Tree, source: string): void;
  reproScript: File;

  /** Matches a test up to where its name begins. */
  beforeTestName: RegExp;
  skipTests(text: string): string;
  addTest(text: string, passes: boolean): string;
  /** A file with no test yet, that would be run like `example`. */
  emptyTestFile(example: File): File;
  moveTest(path: string): Move;
}
