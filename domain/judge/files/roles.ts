import { posix } from 'node:path';
import type { Dependencies } from '../../../adapters/ecosystems/dependencies.ts';
import { ECOSYSTEMS, syntaxFor } from '../../../adapters/ecosystems/index.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import { isCodeFile } from '../../../adapters/syntax/languages.ts';
import { fileStem, type SourceFile } from '../../../adapters/syntax/syntax.ts';
import { PROGRAM_MODE } from '../../../adapters/system/folders.ts';
import type { TestSettings } from '../../../manifest/types.ts';
import { getOrAdd, memoize } from '../../bench/maps.ts';
import type { Bug } from '../../bench/project.ts';
import type { Side } from '../../bench/resolved-bug.ts';
import { readDependencies } from '../../environment/install-plan.ts';
import { CommandFiles } from './command-files.ts';
import { LoaderIndex } from './loaders.ts';
import {
  certainTestMatcher,
  configurationMatcher,
  isBesideProduct,
  isDocument,
  isNamedForTesting,
  subjectOfTest,
  testMatcher,
} from './names.ts';

/** Tells what judges an attempt from source, in the fix's tree. With no evidence, a file is source. */
export class FileRoles {
  private readonly decided = new Map<string, Promise<boolean>>();
  private readonly testedNames: Set<string>;

  private constructor(
    private readonly settings: TestSettings,
    private readonly tree: Dependencies,
    private readonly changedByFix: Set<string>,
    private readonly programs: Set<string>,
    readonly loaders: LoaderIndex,
    readonly ofCommand: CommandFiles,
  ) {
    this.testedNames = new Set(tree.paths.filter(testMatcher(settings)).map(subjectOfTest));
  }

  /** `oracle` holds the text of tests that the tree lacks, by path. */
  static async open(
    repository: Repository,
    settings: TestSettings,
    trees: Record<Side, string>,
    oracle?: Map<string, string>,
  ): Promise<FileRoles> {
    const tree = await readDependencies(repository, trees.fix, settings.cwd);
    const changes = await repository.changes(trees.baseline, trees.fix);
    const programs = (await repository.list(trees.fix)).filter(({ mode }) => mode === PROGRAM_MODE);
    const loaders = new LoaderIndex(repository, trees.fix, tree.paths, oracle);
    const changedByFix = pathsOf(changes);
    const ofFix = { repository, id: trees.fix, paths: tree.paths, changedByFix };
    const ofCommand = await CommandFiles.find(settings, ofFix);
    return new FileRoles(settings, tree, changedByFix, pathsOf(programs), loaders, ofCommand);
  }

  get paths(): string[] {
    return this.tree.paths;
  }

  judges(path: string): Promise<boolean> {
    return getOrAdd(this.decided, path, () => this.decide(path));
  }

  /**
   * Those of the source files `paths` that only tests load. Each may be a helper with a plain name,
   * or a route, a handler or a command.
   */
  async findTestSupport(paths: string[]): Promise<string[]> {
    const known = new Set(this.tree.paths);
    const present = paths.filter((path) => known.has(path));
    const sources = await this.loaders.readAll(present);
    const unsure = present.filter((path, index) => !this.isKnownSource(path, sources[index]));
    await this.loaders.findLoadersOfAll(unsure);
    const support: string[] = [];
    for (const path of unsure) if ((await this.whoLoads(path)) === 'tests') support.push(path);
    return support;
  }

  /** Neither code nor a program. */
  isData(path: string): boolean {
    return !isCodeFile(path) && !this.programs.has(path);
  }

  private async decide(path: string): Promise<boolean> {
    if (certainTestMatcher(this.settings)(path) || this.ofCommand.has(path)) return true;
    if (this.isEntryPoint(path)) return false;
    if (this.isRunnerArgument(path)) return true;
    if (testMatcher(this.settings)(path)) return (await this.whoLoads(path)) !== 'source';
    return (await this.isMadeForTests(path)) && (await this.whoLoads(path)) === 'tests';
  }

  /** Follows a file's loaders through the tests' helpers, until it meets source. */
  private async whoLoads(start: string): Promise<'source' | 'tests' | 'nothing'> {
    const isTest = testMatcher(this.settings);
    const reached = new Set([start]);
    let byTests = false;
    for (const loaded of reached) {
      for (const { path, byFolder, byTestsOnly } of await this.loaders.findLoaders(loaded)) {
        // A word such as "test" in the source does not make a test's folder the source's.
        if (byFolder && isTest(loaded)) continue;
        const isCertain = byTestsOnly || certainTestMatcher(this.settings)(path);
        const isHelper = !isCertain && (isTest(path) || (await this.isMadeForTests(path)));
        if (isHelper) reached.add(path);
        if (isCertain || isHelper) byTests = true;
        else if (!isBesideProduct(path)) return 'source';
      }
    }
    return byTests ? 'tests' : 'nothing';
  }

  private async isMadeForTests(path: string): Promise<boolean> {
    if (this.isNeverSupport(path) || this.hasOwnTests(path)) return false;
    const source = await this.loaders.read(path);
    if (source) return this.looksLikeHelper(source) && !this.isPublic(source);
    // Data that the real fix changed, and that only its tests read, is what those tests expect.
    return this.isData(path) && (isNamedForTesting(path) || this.changedByFix.has(path));
  }

  private isKnownSource(path: string, source: SourceFile | undefined): boolean {
    if (isNamedForTesting(path)) return false;
    if (this.isNeverSupport(path) || this.hasOwnTests(path)) return true;
    return source !== undefined && this.isPublic(source) && !this.looksLikeHelper(source);
  }

  private looksLikeHelper({ path, ofCode }: SourceFile): boolean {
    const { testFramework, assertLibrary } = syntaxFor(path) ?? {};
    const imports = (library?: RegExp): boolean =>
      ofCode.imports.some((name) => library?.test(name));
    if (isNamedForTesting(path) || imports(testFramework)) return true;
    // Source asserts too, and a file that holds the real fix must not be given away with the tests.
    return imports(assertLibrary) && !this.changedByFix.has(path);
  }

  private isPublic(source: SourceFile): boolean {
    return syntaxFor(source.path)?.isPublic?.(source, this.paths) === true;
  }

  private isNeverSupport(path: string): boolean {
    return this.isEntryPoint(path) || configurationMatcher(path) || isDocument(path);
  }

  private hasOwnTests(path: string): boolean {
    const isNamedByTest = isCodeFile(path) && this.testedNames.has(fileStem(path));
    return isNamedByTest && !isNamedForTesting(posix.dirname(path));
  }

  private isEntryPoint(path: string): boolean {
    return ECOSYSTEMS.some(({ isEntryPoint }) => isEntryPoint(this.tree, path));
  }

  /** Such as the file of mocha's --require. */
  private isRunnerArgument(path: string): boolean {
    const words = this.settings.runnerArgs?.split(/[\s='"]+/) ?? [];
    const paths = words.map((word) => posix.join(this.settings.cwd, word));
    return paths.includes(path) || paths.includes(posix.join(posix.dirname(path), fileStem(path)));
  }
}

export function pathsOf(entries: { path: string }[]): Set<string> {
  return new Set(entries.map(({ path }) => path));
}

const rolesByTrees = memoize((_: Bug) => new Map<string, Promise<FileRoles>>());

/** A bug's cells share one analysis of its tree. */
export function openRoles(bug: Bug, trees: Record<Side, string>): Promise<FileRoles> {
  const { file } = bug.oracle;
  const oracle = new Map(file ? [[file.target, bug.oracleText ?? '']] : []);
  return getOrAdd(rolesByTrees(bug), trees.fix, () =>
    FileRoles.open(bug.mirror, bug.settings, trees, oracle),
  );
}
