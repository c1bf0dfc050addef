import { posix } from 'node:path';
import type { Dependencies } from '../../../adapters/ecosystems/ecosystem.ts';
import { ECOSYSTEMS, syntaxFor } from '../../../adapters/ecosystems/index.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import { fileStem } from '../../../adapters/syntax/syntax.ts';
import type { TestSettings } from '../../../manifest/types.ts';
import { getOrAdd, memoize } from '../../bench/maps.ts';
import type { Bug } from '../../bench/project.ts';
import type { Side } from '../../bench/resolved-bug.ts';
import { readDependencies } from '../../environment/install-plan.ts';
import { isCodeFile } from '../hunks.ts';
import { type Loader, LoaderIndex } from './loaders.ts';
import {
  certainTestMatcher,
  configurationMatcher,
  isBesideProduct,
  isNamedForTesting,
  isNamedLikeHelper,
  type Matcher,
  subjectOfTest,
  testMatcher,
} from './names.ts';

/**
 * What a file is to a verdict. An attempt's edits to a `judge` are dropped. A `doubtful` file is
 * code that only tests load, with no other sign of being theirs: the attempt must pass both with
 * its edits to it and without them.
 */
export type Role = 'source' | 'judge' | 'doubtful';

interface Loading {
  bySource: boolean;
  byTests: boolean;
}

/** Tells source from what judges it, by names and by what loads what, in the fix's tree. */
export class FileRoles {
  private readonly roles = new Map<string, Promise<Role>>();
  private readonly testedNames: Set<string>;
  private readonly isNamedTest: Matcher;

  private constructor(
    private readonly settings: TestSettings,
    private readonly tree: Dependencies,
    private readonly changedByFix: Set<string>,
    readonly loaders: LoaderIndex,
  ) {
    this.isNamedTest = testMatcher(settings);
    this.testedNames = new Set(tree.paths.filter(this.isNamedTest).map(subjectOfTest));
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
    const loaders = new LoaderIndex(repository, trees.fix, tree.paths, oracle);
    return new FileRoles(settings, tree, new Set(changes.map(({ path }) => path)), loaders);
  }

  get paths(): string[] {
    return this.tree.paths;
  }

  find(path: string): Promise<Role> {
    return getOrAdd(this.roles, path, () => this.decide(path));
  }

  private async decide(path: string): Promise<Role> {
    if (certainTestMatcher(this.settings)(path)) return 'judge';
    if (this.isNamedTest(path)) return (await this.trace(path)).bySource ? 'source' : 'judge';
    if (this.isRunnerArgument(path)) return 'judge';
    if (configurationMatcher(this.settings)(path) || isDocument(path)) return 'source';
    if (syntaxFor(path)) return this.decideForCode(path);
    const { bySource, byTests } = await this.trace(path);
    return byTests && !bySource && !isCodeFile(path) ? 'judge' : 'source';
  }

  private async decideForCode(path: string): Promise<Role> {
    const isHelper = await this.looksLikeHelper(path);
    if (!isHelper && (await this.isKnownSource(path))) return 'source';
    const { bySource, byTests } = await this.trace(path);
    if (bySource || !byTests) return 'source';
    return isHelper ? 'judge' : 'doubtful';
  }

  /** Follows a file's loaders, and theirs, until it meets source or has seen them all. */
  private async trace(start: string): Promise<Loading> {
    const reached = new Set([start]);
    let byTests = false;
    for (const path of reached) {
      for (const loader of await this.loaders.findLoaders(path)) {
        // A word such as "test" in the source does not make a test's folder the source's.
        if (loader.byFolder && this.isNamedTest(path)) continue;
        const kind = await this.kindOf(loader);
        if (kind === 'source') return { bySource: true, byTests: false };
        byTests ||= kind === 'test' || kind === 'helper';
        if (kind === 'helper' || kind === 'unknown') reached.add(loader.path);
      }
    }
    return { bySource: false, byTests };
  }

  private async kindOf({
    path,
    byTestsOnly,
  }: Loader): Promise<'test' | 'helper' | 'source' | 'unknown' | 'other'> {
    if (byTestsOnly || certainTestMatcher(this.settings)(path)) return 'test';
    if (this.isNamedTest(path) || (await this.looksLikeHelper(path))) return 'helper';
    if (isBesideProduct(path)) return 'other';
    if (await this.isKnownSource(path)) return 'source';
    // Code that nothing loads is there for users to run or import.
    return (await this.loaders.findLoaders(path)).length === 0 ? 'source' : 'unknown';
  }

  private async isKnownSource(path: string): Promise<boolean> {
    if (this.changedByFix.has(path) || this.isEntryPoint(path)) return true;
    return this.hasOwnTests(path);
  }

  private async hasOwnTests(path: string): Promise<boolean> {
    if (this.testedNames.has(fileStem(path)) && !isNamedLikeHelper(path)) return true;
    return ((await this.loaders.read(path))?.inlineTests.length ?? 0) > 0;
  }

  private async looksLikeHelper(path: string): Promise<boolean> {
    if (isNamedForTesting(path)) return true;
    if (this.isEntryPoint(path) || (await this.hasOwnTests(path))) return false;
    const { testFramework, assertLibrary } = syntaxFor(path) ?? {};
    const imports = (await this.loaders.read(path))?.ofCode.imports ?? [];
    if (imports.some((name) => testFramework?.test(name))) return true;
    return isNamedLikeHelper(path) && imports.some((name) => assertLibrary?.test(name));
  }

  private isEntryPoint(path: string): boolean {
    return ECOSYSTEMS.some(({ isEntryPoint }) => isEntryPoint?.(this.tree, path));
  }

  /** Such as the file of mocha's --require. */
  private isRunnerArgument(path: string): boolean {
    const words = this.settings.runnerArgs?.split(/[\s='"]+/) ?? [];
    const paths = words.map((word) => posix.join(this.settings.cwd, word));
    const isNamed =
      paths.includes(path) || paths.includes(posix.join(posix.dirname(path), fileStem(path)));
    return isNamed && !this.isEntryPoint(path);
  }
}

/** A fix updates these beside its code. A test that reads one does not make it a fixture. */
function isDocument(path: string): boolean {
  return /^(readme|change|history|news|licen[cs]e)[^/]*$|^docs?\//i.test(path);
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
