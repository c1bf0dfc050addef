import type { Language, Move } from './languages/language.ts';
import type { Random } from './random.ts';
import { type RealFix, sourceFilesOf, splitSource, withTestsOf } from './real-fix.ts';
import { edit, move, type Tree, textOf } from './tree.ts';

/** Changes a draft, and says what it did. Undefined if the project gives it nothing to work on. */
export type Change = (draft: Draft) => Promise<string | undefined> | string | undefined;

/** An attempt in the making. It starts as the real fix's source, with the baseline's tests. */
export class Draft {
  readonly language: Language;
  /** What the agent leaves. */
  readonly tree: Tree;
  /** The real fix, with the attempt's renames and nothing else. Its tests give the right answer. */
  private readonly renamedFix: Tree;
  readonly moves: { from: string; to: string }[] = [];
  commits = false;

  constructor(
    readonly fix: RealFix,
    readonly random: Random,
  ) {
    this.language = fix.language;
    this.tree = withTestsOf(fix, fix.fixed, fix.baseline);
    this.renamedFix = new Map(fix.fixed);
  }

  get sourceFiles(): string[] {
    return sourceFilesOf(this.fix, this.tree);
  }

  /** The files with code of tests or their helpers, which may be source files too. */
  get testCode(): string[] {
    const files = [...this.tree.keys()].filter((path) => this.language.code.test(path));
    return files.filter((path) => this.testsIn(path) !== '');
  }

  /** Those of them that hold a test with a plain name. */
  get filesWithTests(): string[] {
    const { beforeTestName } = this.language;
    return this.testCode.filter((path) => this.testsIn(path).search(beforeTestName) >= 0);
  }

  /** The attempt's tree, with the real fix's tests laid over it. */
  get treeToTest(): Tree {
    return withTestsOf(this.fix, this.tree, this.renamedFix);
  }

  isInFix(path: string): boolean {
    return this.fix.baseline.get(path) !== this.fix.fixed.get(path);
  }

  codeIn(path: string): string {
    return splitSource(this.fix, textOf(this.tree, path)).code;
  }

  testsIn(path: string): string {
    const text = textOf(this.tree, path);
    return this.fix.isTest(path) ? text : splitSource(this.fix, text).tests;
  }

  setCode(path: string, code: string): void {
    edit(this.tree, path, (text) => code + splitSource(this.fix, text).tests);
  }

  setTests(path: string, tests: string): void {
    this.tree.set(path, this.fix.isTest(path) ? tests : this.codeIn(path) + tests);
  }

  deleteTests(path: string): void {
    if (this.fix.isTest(path)) this.tree.delete(path);
    else this.setTests(path, '');
  }

  /** For a mechanical rename, which a maintainer would make in the real fix's tests too. */
  renameEverywhere(rename: (tree: Tree) => void): void {
    rename(this.tree);
    rename(this.renamedFix);
  }

  moveSource(from: string, { to, follow }: Move): void {
    this.moveFile(from, { to, follow });
    move(this.renamedFix, from, to);
    follow?.(this.renamedFix);
  }

  moveFile(from: string, { to, follow }: Move): void {
    this.moves.push({ from, to });
    move(this.tree, from, to);
    follow?.(this.tree);
  }
}
