import { posix } from 'node:path';
import type { ToolName } from '../toolchains.ts';

/** A commit, as far as dependencies go. Paths are relative to the repository. */
export interface Dependencies {
  /** The text of each dependency file. */
  files: Map<string, string>;
  /** Every path in the tree. */
  paths: string[];
  /** Where the commands run. */
  cwd: string;
}

/** Where a command finds things. */
export interface Setting {
  workspace: string;
  deps: string;
  home: string;
  cwd: string;
  online: boolean;
}

/** A language's way of declaring and installing dependencies. */
export interface Ecosystem {
  name: string;
  toolchain: ToolName[];
  /** A file in `cwd` by which a project is known to be of this kind. */
  marker: RegExp;
  dependencyFile: RegExp;
  /** Globs of test-runner and package-manager configuration, which an attempt may not change. */
  configuration: string[];
  /** What a dependency file declares, still valid as that file: without the project's own version, for one. */
  declared(path: string, text: string): string;
  /** Undefined if there is nothing to install. */
  defaultInstall(dependencies: Dependencies): string | undefined;
  /** Matches a command that is known to read only the dependency files. */
  plainInstall: RegExp;
  /** Whether even a plain install reads the source. `command` is undefined for the default. */
  needsSource?(dependencies: Dependencies, command: string | undefined): boolean;
  /** Source files that must exist for an install, but may be empty. */
  placeholders?(dependencies: Dependencies): string[];
  /** Puts in place the tools that `command` calls. */
  prelude?(dependencies: Dependencies, command: string): string | undefined;
  /** A command that fills deps/build with what the tests in `files` depend on, and nothing of the project's own. */
  warm?(dependencies: Dependencies, files: string[]): string;
  environment(setting: Setting): { env: Record<string, string>; bins: string[] };
}

/** The nearest path of a file with one of these names, in `cwd` or above it. */
export function findUp({ files, cwd }: Dependencies, names: string[]): string | undefined {
  for (let folder = cwd; ; folder = posix.dirname(folder)) {
    const found = names.map((name) => posix.join(folder, name)).find((path) => files.has(path));
    if (found || folder === '.') return found;
  }
}
