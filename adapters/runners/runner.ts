import type { Call } from '../ecosystems/calls.ts';
import type { KnownRunner } from '../ecosystems/detected.ts';
import type { Ecosystem } from '../ecosystems/ecosystem.ts';
import type { PlainCommand } from './plain.ts';

export type TestStatus = 'passed' | 'failed' | 'skipped';

export interface TestResult {
  id: string;
  status: TestStatus;
  failure?: TestFailure;
}

/** What a runner says of a test's first failure. Values are written as its language prints them. */
export interface TestFailure {
  message: string;
  /** Any text that names the files and lines at which it failed, the innermost first. */
  trace: string;
  expected?: string;
  actual?: string;
  /** The test's parameters, as statements. */
  parameters?: string[];
}

export interface TestReport {
  tests: TestResult[];
  /** Some tests could not load or compile, or the run crashed before its end. */
  broken: boolean;
  /** The runner itself says that the code did not compile. No output of a test can set this. */
  compileFailed?: boolean;
  /** The files or packages whose tests did not get to run, as far as the runner names them. */
  unloaded?: string[];
  /** The run failed a check that is no test, such as of types, so its exit code says nothing. */
  failedOtherCheck?: boolean;
  /** What the failures said, if the runner put that in its report and not in its output. */
  log?: string;
}

/** Which tests to run. No files means the whole suite. */
export interface Selection {
  /** Relative to where the command runs. */
  files: string[];
  /** The runner's own kind of filter on test names. */
  match?: string;
  /** Narrows the run to these tests, by the ids that `read` gave. Running a few more does no harm. */
  ids?: string[];
  /**
   * Every path of the tree, and those of them that are tests to run, for a runner that cannot find
   * its own.
   */
  paths: string[];
  allTests: string[];
  /** More arguments, from the manifest, ready for the shell. */
  args: string;
}

/** How a project's own call of a runner is read. */
export interface Observed {
  /** The arguments that follow its name and subcommand. Undefined for a call of something else. */
  argumentsOf(argv: string[]): string[] | undefined;
  /** Matches its flags that bakeoff decides, beside those that all runners have. */
  decidedFlags?: RegExp;
  /** Matches the flags with which it runs more tests. */
  wideningFlags?: RegExp;
  /** Its operands say how tests are found, and do not get in the way of a selection. */
  keepsOperands?: boolean;
  /** Where bakeoff runs it, if not where it was called: beside the program, or where its build file is. */
  folder?: 'program' | 'build';
  /**
   * For a runner whose settings are spread over several calls: those of the run that a job's call at
   * `index` belongs to, or undefined if it leads to no tests.
   */
  inJob?(
    calls: Call[],
    index: number,
  ): (Pick<Call, 'cwd' | 'env'> & { args: string[] }) | undefined;
}

/** Reads a call that starts with one of these commands, such as "go test". */
export function after(...commands: string[]): Observed['argumentsOf'] {
  return (argv) => {
    const starts = commands.map((command) => command.split(' '));
    const start = starts.find((words) => words.every((word, index) => argv[index] === word));
    return start && argv.slice(start.length);
  };
}

/** A test framework that can report on each test. */
export interface Runner extends KnownRunner {
  ecosystem: Ecosystem;
  observed: Observed;
  /** The exit code by which it says that no test was selected, if that is not 0. */
  noTestsCode?: number;
  /** It does not run the tests of another module that lies inside its own. */
  staysInModule?: boolean;
  /** Tells tests that can be run from their helpers and fixtures. */
  testFile: RegExp;
  /**
   * A shell command that writes its report to $BAKEOFF_REPORT. Our helpers are in $BAKEOFF_GUEST.
   */
  command(selection: Selection): string;
  plain: PlainCommand;
  /** `report` is that file on this machine. */
  read(report: string, run: FinishedRun): Promise<TestReport>;
}

export const JAVASCRIPT_TEST =
  /^(?!.*(^|\/)(_[^_/]|(__)?(fixtures?|helpers?|mocks|snapshots)(__)?\/)).*(?<!\.d|-d)\.[cm]?[jt]sx?$/;

/** Whether a chosen file may hold tests that run only because a test file imports it. */
export function mayBeImported({ files, ids }: Selection): boolean {
  return !ids?.length && files.some((file) => !/\.(test|spec)(-d)?\.\w+$/.test(file));
}

export const PYTHON_TEST = /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/;

/** How a command of ours exits when a step that only compiles has failed. */
export const COMPILE_FAILED = 97;

/** The flag and its value, if there is a value. */
export function option(flag: string, value: string | undefined): string[] {
  return value === undefined ? [] : [`${flag}=${value}`];
}

/** A name that starts with "-" must not be taken for a flag. */
export function operands(files: string[]): string[] {
  return files.map((file) => (file.startsWith('-') ? `./${file}` : file));
}

export interface FinishedRun {
  selection: Selection;
  /** Where the command ran, as the command saw it. */
  root: string;
  exitCode: number | null;
  output: string;
}
