import { isDeepStrictEqual } from 'node:util';
import type { DetectedSettings } from '../../adapters/ecosystems/detected.ts';

export interface Commits {
  fix: string;
  baseline: string;
  /** The fix's first parent, which the baseline usually is. */
  parent: string | null;
}

/** What git says of a bug. Trees are in the mirror, with submodules and LFS files filled in. */
export interface ResolvedBug {
  found: true;
  commits: Commits;
  /** The day on which the fix was first written, as YYYY-MM-DD. */
  fixedAt: string;
  baseline: string;
  fix: string;
  /** The baseline with the real fix, less its tests. */
  reference: string;
  /** The test files that the fix changed. */
  tests: string[];
  /** The helpers, fixtures and test settings that the fix changed. They go in with the oracle. */
  support: string[];
  /** How the rest of its workspace is tested. */
  members: DetectedSettings[];
  installs: Record<Side, InstallPlan>;
}

export type Inspection = ResolvedBug | { found: false; why: string };

export type Side = 'baseline' | 'fix';

export interface InstallWork {
  command: string;
  /**
   * All that the command finds in its folder, as a tree in the mirror. So it can depend on nothing
   * else.
   */
  tree: string;
  /** False if the tree holds only the dependency files. */
  hasSource: boolean;
  /** The command as the user wrote it, if it is not the default. */
  written?: string;
  /** The scripts by which the package manager builds the project's own packages. */
  ownSteps?: string[];
}

/** A command that runs on a whole tree, and tells an install what the project requires. */
export type Question = Pick<InstallWork, 'command' | 'tree'>;

export interface InstallPlan {
  /** Undefined if there is nothing to install. */
  work?: InstallWork;
  question?: Question;
  /** Compiles the dependencies, for a language that has to. */
  warm?: string;
  /** Whether that compiles the baseline's own code too. */
  warmsOwnCode?: true;
  /** The names of the programs that the tests need. */
  toolchain: string[];
}

export function changesDependencies({ installs }: ResolvedBug): boolean {
  return !isDeepStrictEqual(installs.baseline, installs.fix);
}
