import type { Script } from '../ci/job.ts';
import type { Syntax } from '../syntax/syntax.ts';
import type { Toolchain } from '../toolchains/toolchains.ts';
import type { Versioned } from '../toolchains/versions.ts';
import type { Call } from './calls.ts';
import type { Dependencies } from './dependencies.ts';
import type { DetectedSettings, KnownRunner } from './detected.ts';
import type { SettingsFile } from './settings.ts';

/** Gives the text of a commit's files, by path. */
export type ReadTexts = (paths: string[]) => Promise<Map<string, string>>;

/** What a bug's settings ask of an install. */
export interface InstallWishes {
  runner?: string;
  runnerArgs?: string;
  build?: string;
  /** Packages as of this date, where no lockfile names them. */
  packagesBefore?: string;
  /** If given, only packages that these names may stand for are installed. */
  loaded?: Set<string>;
}

/** The versions of a toolchain that a commit names, other than by a pin. */
export interface NamedVersions {
  /** In npm's notation. */
  range?: string;
  tested: string[];
}

/** Where a command finds things. */
export interface CommandPlaces {
  workspace: string;
  deps: string;
  home: string;
  cwd: string;
  online: boolean;
}

/** An install that has just ended. */
export interface InstalledPlaces {
  /** Where its files are on this machine. */
  host: { workspace: string; deps: string };
  /** Where the install saw the workspace. */
  workspace: string;
  cwd: string;
}

/** How what an install made of the project's own code is made again, from another tree. */
export interface Rebuild {
  /** Scripts that fetch what the steps need. They run once, with the install. */
  downloads: string[];
  /** The files that the steps make, below "workspace/" or "deps/". */
  outputs: string[];
  /** Scripts that run in `cwd`, with no network. */
  steps: string[];
}

/** The programs that a language needs, and what they need of the machine. */
interface Tools {
  toolchain: Toolchain[];
  /** The name on Docker Hub of a stock image with its toolchain, in these versions if any are given. */
  image(versions: Record<string, string>): string;
  /** What its toolchain needs of /etc. A name may end in "*". */
  etc: string[];
  versioned?: Versioned & { namedIn(tree: Dependencies): NamedVersions };
  environment(setting: CommandPlaces): { env: Record<string, string>; bins: string[] };
  /** Matches the names of what running its tools leaves behind, which is no part of a patch. */
  generated: RegExp;
  /** Variables with which tests that printed `log` might work. */
  remedy(log: string): Record<string, string> | undefined;
}

/** How its dependencies are declared and installed. */
interface Install {
  registry: Registry;
  /** A file in `cwd` by which a project is known to be of this kind. */
  marker: RegExp;
  dependencyFile: RegExp;
  /** Matches its `setupFiles`. */
  setupFile: RegExp;
  /** The names of the folders that hold installed packages. */
  packagesFolders: string[];
  /**
   * What a dependency file declares, still valid as that file: without the project's own version,
   * for one.
   */
  declared(path: string, text: string): string;
  /** Undefined if there is nothing to install. */
  defaultInstall(dependencies: Dependencies, wishes: InstallWishes): string | undefined;
  /**
   * A command for requirements that only running the source tells. The default install finds the
   * .txt files that it leaves in $TMPDIR/asked, and so needs no source itself.
   */
  question(dependencies: Dependencies, wishes: InstallWishes): string | undefined;
  /** The install for a commit that is older than its dependency files. `head` is today's tree. */
  legacyInstall(
    tree: Dependencies,
    head: Dependencies,
    read: ReadTexts,
  ): Promise<string | undefined>;
  /** For an ecosystem that can install the packages of a past date. */
  dating?: {
    /** Tells its package manager the date. */
    variable: string;
    /** Matches a command that calls a package manager which reads that variable. */
    readBy: RegExp;
    /** Whether the date makes no difference. */
    isLocked(tree: Dependencies): boolean;
  };
  /** For an ecosystem that can install only what is loaded. */
  loading?: {
    /** Matches the files that can load a package. */
    file: RegExp;
    namesIn(text: string): string[];
    /** The dependency files that must change for that, if the command alone cannot say it. */
    trim?(tree: Dependencies, wishes: InstallWishes): Map<string, string>;
  };
  /** Matches a command that is known to read only the dependency files. */
  plainInstall: RegExp;
  /** Whether even a plain install reads the source. `command` is undefined for the default. */
  needsSource(dependencies: Dependencies, command: string | undefined): boolean;
  /**
   * The scripts by which its package manager builds and copies the project's own packages, in order.
   * `hadSource` says whether the install could run them.
   */
  ownBuildSteps(dependencies: Dependencies, hadSource: boolean): Promise<string[]>;
  /** Let an install script run again without the network, where its package manager would not. */
  offlinePreludes: string[];
  /** For a package manager that records which packages it took from the project's folders. */
  findOwnInstalls(places: InstalledPlaces): Rebuild[];
  /** Source files that must exist for an install, but may be empty. */
  placeholders(dependencies: Dependencies): string[];
  /** Puts in place the tools that `command` calls. */
  prelude(dependencies: Dependencies, command: string): string | undefined;
  /**
   * A command that fills deps/build with what the tests in `files` depend on, and nothing of the
   * project's own. The folder $BAKEOFF_COMPILED is kept between such commands, and only they see it.
   */
  warm(dependencies: Dependencies, files: string[], runnerArgs: string): string | undefined;
  /** `warm` compiles the baseline's own code after all, so no bug with another baseline gets its result. */
  warmsOwnCode?: true;
  /** Rewrites the absolute paths in what is installed in `folder`, from one place to another. */
  relocate(folder: string, from: string, to: string): void;
  /** Points what `layers` hold at the toolchain that is among `tools`, by writing to a workspace's `deps`. */
  relink(layers: string[], deps: string, tools: string[]): void;
}

/** What it knows of a project's tests and source. */
interface Code {
  /** The languages that its tests are written in, by their names in `LANGUAGES`. */
  languages: string[];
  /** How a test file in one of `languages` is run, if it can tell. `text` is its content. */
  detect(
    tree: Dependencies,
    file: string,
    text: string,
    runners: KnownRunner[],
  ): DetectedSettings | undefined;
  /** Without it, files are told apart by their names alone. */
  syntax?: Syntax;
  /** Globs of its tests, beside the folders that every language uses. */
  tests: string[];
  /** Globs of those of `tests` that no source can load. */
  onlyTests: string[];
  /** Find the titles of tests in their source. The last group that matches is the title. */
  testTitles: RegExp[];
  /** Globs of the files that say nothing but how tests run. They count as tests. */
  testSettings: string[];
  /** The files whose test settings are put back, by key. */
  settingsFiles: SettingsFile[];
  /** Globs of the files that say how it is built. They are an attempt's own, but for `settingsFiles`. */
  configuration: string[];
  /** Globs of installed packages, and of what makes its tools load code. An attempt may not change them. */
  toolFiles: string[];
  /** Whether users run or import this file, whether or not the project's own code does. */
  isEntryPoint(tree: Dependencies, path: string): boolean;
  /** The folders of the projects that share a workspace with the one in `tree.cwd`. */
  findMembers(tree: Dependencies): Promise<string[]>;
  /** A build that the tests may need, though none of them says so. */
  optionalBuild(tree: Dependencies): string | undefined;
}

/** How its scripts are observed. */
interface Scripts {
  /** What a developer would type to run the tests. */
  testScripts(tree: Dependencies): Script[];
  /** The scripts that a call would start, if it is of a tool that runs scripts. */
  followCall(call: Call, tree: Dependencies): Promise<Script[]>;
  /** The `install` for a test job that made these calls, or undefined if the default does the same. */
  installFromCalls(calls: Call[], tree: Dependencies): string | undefined;
  /** Matches a tracked program that only starts a tool, such as gradlew. */
  launcher: RegExp;
  /** The folders, beside `marker`, in which scripts expect installed programs. */
  programFolders: string[];
}

export interface Ecosystem extends Tools, Install, Code, Scripts {
  name: string;
}

/** The user's settings for a package registry, which an install is given. */
interface Registry {
  variables: RegExp;
  homeFiles: string[];
  systemFiles: string[];
  /** Variables that keep downloads below `folder`. */
  caches(folder: string): Record<string, string>;
  /** The same script, keeping its downloads below `folder`, where no variable can make it do so. */
  withSharedDownloads(script: string, folder: string): string;
}

type RequiredMember = 'name' | 'toolchain' | 'image' | 'languages' | 'detect';

type Definition = Pick<Ecosystem, RequiredMember> &
  Partial<Omit<Ecosystem, 'registry'>> & { registry?: Partial<Registry> };

const NO_MATCH = /(?!)/;

const DEFAULTS: Omit<Ecosystem, RequiredMember> = {
  etc: [],
  environment: () => ({ env: {}, bins: [] }),
  generated: NO_MATCH,
  remedy: () => undefined,

  registry: {
    variables: NO_MATCH,
    homeFiles: [],
    systemFiles: [],
    caches: () => ({}),
    withSharedDownloads: (script) => script,
  },
  marker: NO_MATCH,
  dependencyFile: NO_MATCH,
  setupFile: NO_MATCH,
  packagesFolders: [],
  declared: (_, text) => text,
  defaultInstall: () => undefined,
  legacyInstall: async () => undefined,
  plainInstall: NO_MATCH,
  question: () => undefined,
  needsSource: () => false,
  ownBuildSteps: async () => [],
  offlinePreludes: [],
  findOwnInstalls: () => [],
  placeholders: () => [],
  prelude: () => undefined,
  warm: () => undefined,
  relocate: () => {},
  relink: () => {},

  tests: [],
  onlyTests: [],
  testTitles: [],
  testSettings: [],
  settingsFiles: [],
  configuration: [],
  toolFiles: [],
  isEntryPoint: () => false,
  findMembers: async () => [],
  optionalBuild: () => undefined,

  testScripts: () => [],
  followCall: async () => [],
  installFromCalls: () => undefined,
  launcher: NO_MATCH,
  programFolders: [],
};

export function defineEcosystem(own: Definition): Ecosystem {
  return { ...DEFAULTS, ...own, registry: { ...DEFAULTS.registry, ...own.registry } };
}
