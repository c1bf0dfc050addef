import { stripVTControlCharacters } from 'node:util';
import type { TranscriptEvent } from '../../../adapters/agents/agent.ts';
import { escapeRegExp } from '../../../adapters/text/regexp.ts';
import {
  type Invocation,
  invocationsOf,
  isConvenience,
  onlyReads,
  printsFile,
  runsTests,
  showsContent,
} from './commands.ts';
import { findMissing, keyOf, type Missing } from './missing.ts';
import { type Step, stepsOf } from './steps.ts';
import { showsTestsRan } from './test-output.ts';

/** What a transcript shows that an agent did. It is small, so that thousands can be kept. */
export interface Activity {
  ranTests: boolean;
  /** Both are null for an agent that tells only what it prints. */
  openedFix: boolean | null;
  turns: number | null;
  obstacles: Obstacle[];
  /** The last line that it wrote. */
  lastWords: string;
}

export interface Obstacle extends Missing {
  /** Whether it kept the tests from ever running. */
  blocked: boolean;
  /** The program that worked in its place, as python3 does for python. */
  replacement?: string;
}

/** A shell step, read. */
interface Run {
  invocations: Invocation[];
  output: string;
  isReading: boolean;
  isTest: boolean;
  ranTests: boolean;
  missing: Missing[];
}

const OPENS_FILE = /read|view|edit|write|replace|patch|file_change/i;

export function activityOf(events: TranscriptEvent[], fixPaths: string[]): Activity {
  const { steps, turns } = stepsOf(events);
  const runs = steps.flatMap(({ command, output }) =>
    command === undefined ? [] : runOf(command, output),
  );
  const ranTests = runs.some((run) => run.ranTests);
  const obstacles = runs.flatMap((run, index) =>
    run.missing.map((missing) => obstacleOf(missing, run, runs.slice(index + 1), ranTests)),
  );
  // The last of each kind is kept, and one that blocked is kept before any that did not.
  const ordered = [...obstacles, ...obstacles.filter(({ blocked }) => blocked)];
  return {
    ranTests,
    openedFix: turns === null ? null : steps.some((step) => opensAny(step, fixPaths)),
    turns,
    // A copy, since a part of a string would keep the whole transcript in memory.
    ...structuredClone({
      obstacles: [...new Map(ordered.map((one) => [keyOf(one), one])).values()],
      lastWords: lastWordsOf(events, turns === null ? 'output' : 'message'),
    }),
  };
}

function runOf(command: string, printed: string): Run {
  const invocations = invocationsOf(command);
  const isReading = invocations.length > 0 && invocations.every(onlyReads);
  const isTest = invocations.some(runsTests);
  const output = isReading ? printed.slice(0, 300) : withoutColours(printed);
  const showsTests = !isReading && showsTestsRan(output);
  const found = findMissing(output);
  // An error in a file that was read, or in a test that ran, is not one that the agent met.
  const isOwnProgram = ({ kind, name }: Missing): boolean =>
    kind === 'program' && (!command || invocations.some(({ program }) => program === name));
  const mayQuote = isReading || showsTests || (!isTest && invocations.some(printsFile));
  const missing = mayQuote ? found.filter(isOwnProgram) : found;
  // A project's own test script may print anything.
  const ranTests =
    showsTests || (isTest && found.length === 0 && !/error|fail|timed out/i.test(output));
  return { invocations, output, isReading, isTest, ranTests, missing };
}

function withoutColours(text: string): string {
  return text.includes('\u001b') ? stripVTControlCharacters(text) : text;
}

function obstacleOf(missing: Missing, run: Run, later: Run[], ranTests: boolean): Obstacle {
  const clean = later.filter((one) => !one.isReading && one.missing.length === 0);
  const replacement = findReplacement(missing, run, clean);
  const isOptional = isConvenience(missing.name) && (missing.kind === 'program' || !run.isTest);
  const isHarmless = isOptional || isOvercome(missing, run, clean, replacement);
  return { ...missing, replacement, blocked: !ranTests && !isHarmless };
}

/** The same name with a version after it, in a later command or, if those are unknown, in the output. */
function findReplacement(
  { kind, name, line }: Missing,
  run: Run,
  clean: Run[],
): string | undefined {
  if (kind !== 'program') return undefined;
  const programs = clean.flatMap(({ invocations }) => invocations.map(({ program }) => program));
  const after = run.invocations.length > 0 ? '' : run.output.slice(run.output.lastIndexOf(line));
  const versioned = new RegExp(`\\b${escapeRegExp(name)}\\d+(?:\\.\\d+)?\\b(?!: )`);
  return [...programs, after].join('\n').match(versioned)?.[0];
}

/** Whether a later command did the same job without the error. */
function isOvercome(missing: Missing, run: Run, clean: Run[], replacement?: string): boolean {
  if (run.isTest) return clean.some(({ isTest }) => isTest);
  if (missing.kind === 'program') return replacement !== undefined || clean.length > 0;
  const jobs = jobsOf(run);
  return clean.some((one) => jobsOf(one).some((job) => jobs.includes(job)));
}

function jobsOf({ invocations }: Run): string[] {
  const working = invocations.filter((one) => !onlyReads(one));
  return working.map(({ program, words }) => words.join(' ') || program);
}

/** A listing or a search of a folder only names files. */
function opensAny({ tool, input, command }: Step, paths: string[]): boolean {
  const named = paths.filter((path) => input.includes(path.slice(path.lastIndexOf('/') + 1)));
  if (named.length === 0) return false;
  const isNamed = (word: string): boolean =>
    named.some((path) => `/${word}`.endsWith(`/${path}`) || path.endsWith(`/${word}`));
  if (command === undefined) return OPENS_FILE.test(tool) && input.split(/\\n|[\s"]/).some(isNamed);
  const shown = invocationsOf(command).filter(showsContent);
  return shown.some(({ words }) => words.some((word) => isNamed(word.replace(/^.*:|^\.\//, ''))));
}

function lastWordsOf(events: TranscriptEvent[], type: 'output' | 'message'): string {
  const last = events.findLast((event) => event.type === type && event.text?.trim());
  const text = last && 'text' in last ? last.text.trim() : '';
  return withoutColours(text.slice(text.lastIndexOf('\n') + 1)).slice(0, 600);
}
