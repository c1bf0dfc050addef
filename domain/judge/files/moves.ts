import { posix } from 'node:path';
import { syntaxFor } from '../../../adapters/ecosystems/index.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import type { Move } from '../../../adapters/syntax/moves.ts';
import { fileStem, folderName } from '../../../adapters/syntax/syntax.ts';
import { parentsOf } from '../../../adapters/system/folders.ts';
import { findMovedCode } from './moved-code.ts';
import { pathsOf } from './roles.ts';

/** The files that a patch moved, and what the project's tests need in order to follow them. */
export class Moves {
  private readonly ofSource: Move[];
  private readonly ofPackages: Move[];

  private constructor(
    private readonly all: Map<string, string>,
    /** Those of the patched tree. */
    private readonly paths: string[],
    source: string[],
  ) {
    const moves = [...all].map(([from, to]) => ({ from, to }));
    this.ofSource = moves.filter(({ from }) => source.includes(from) && syntaxFor(from));
    const folders = new Set(paths.map((path) => posix.dirname(path)));
    this.ofPackages = moves
      .filter(({ from }) => syntaxFor(from)?.keepsTestsInPackage)
      .map(({ from, to }) => ({ from: posix.dirname(from), to: posix.dirname(to) }))
      .filter(({ from }) => !folders.has(from));
  }

  static async find(
    repository: Repository,
    baseline: string,
    tree: string,
    source: string[],
  ): Promise<Moves> {
    const paths = [...pathsOf(await repository.list(tree))];
    const gone = (await findMovedCode(repository, baseline, tree)).filter(({ rest }) => !rest);
    return new Moves(new Map(gone.map(({ from, to }) => [from, to])), paths, source);
  }

  /** A test that loads a moved file holds one of these. */
  get searchTerms(): string[] {
    const terms = this.ofSource.flatMap(({ from }) => [fileStem(from), folderName(from)]);
    return terms.filter((term) => term !== '.');
  }

  /** Old path to new. */
  get described(): [string, string][] {
    return this.ofSource.map(({ from, to }) => [from, to]);
  }

  /** Where the patch has its own version of a file. */
  ownPathOf(path: string): string {
    return this.all.get(path) ?? path;
  }

  /** A test stays where the project has it, unless it must be inside a package that has moved. */
  placeOf(path: string): string {
    if (this.ofSource.length === 0) return path;
    if (syntaxFor(path)?.keepsTestsInPackage && this.all.has(path)) return this.ownPathOf(path);
    const folders = syntaxFor(path) ? [posix.dirname(path)] : parentsOf(path);
    const moved = this.ofPackages.find(({ from }) => folders.includes(from));
    return moved ? posix.join(moved.to, posix.relative(moved.from, path)) : path;
  }

  /**
   * Tests of the file `path`, made to load what has moved. A move that the patch's `own` version of
   * the file does not follow is left: the patch has simply broken it.
   */
  follow(text: string, path: string, own = ''): string {
    const syntax = syntaxFor(path);
    if (!syntax) return text;
    const test = { from: path, to: this.placeOf(path), paths: this.paths };
    const ownTest = { ...test, from: this.ownPathOf(path), to: this.ownPathOf(path) };
    const followed = this.ofSource.filter(
      (move) => syntaxFor(move.from) === syntax && syntax.followMove(own, move, ownTest) === own,
    );
    const moves = test.to === path ? followed : [test, ...followed];
    return moves.reduce((rest, move) => syntax.followMove(rest, move, test), text);
  }
}
