// The right answers. Nothing here may come from the judge or its runners: only the sandbox and
// the installed dependencies are bakeoff's.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type Edits, FILE_MODE, PROGRAM_MODE } from '../../../adapters/system/folders.ts';
import { digestOf } from '../../../cache/digest.ts';
import { writeAtomic } from '../../../cache/files.ts';
import type { Bug } from '../../../domain/bench/project.ts';
import { type WorkspaceContents, withWorkspace } from '../../../domain/environment/workspaces.ts';
import type { RealFix } from './real-fix.ts';
import { changedPaths, ENCODING, type Tree } from './tree.ts';

/** One run of the project's own test command. */
export interface TestRun {
  /** Null if it did not end in time. */
  code: number | null;
  seconds: number;
  /** The names of the tests that its output reports as failed. */
  failures: string[];
  log: string;
}

const SHORTEST_LIMIT_SECONDS = 60;
/** A run that takes this many times as long as the real fix's will not end. */
const SLOWDOWN_LIMIT = 10;

/** Runs one bug's own test command on any tree, once: the result is kept. */
export class OwnTests {
  private readonly script: string;

  constructor(
    private readonly bug: Bug,
    private readonly fix: RealFix,
    private readonly contents: WorkspaceContents,
    command: string,
  ) {
    const { build } = bug.settings;
    this.script = build ? `(${build}) || exit\n${command}` : command;
  }

  runOnRealFix(): Promise<TestRun> {
    return this.run(this.fix.fixed, this.bug.settings.timeoutMs);
  }

  runOnAttempt(tree: Tree, withRealFix: TestRun): Promise<TestRun> {
    const seconds = Math.max(SHORTEST_LIMIT_SECONDS, withRealFix.seconds * SLOWDOWN_LIMIT);
    return this.run(tree, Math.round(seconds * 1000));
  }

  private async run(tree: Tree, timeoutMs: number): Promise<TestRun> {
    const { bug, fix, script } = this;
    const files = changedPaths(fix.fixed, tree).map((path) => [path, tree.get(path) ?? null]);
    const key = digestOf([bug.fixSha, bug.oracleText, bug.settings, this.contents, script, files]);
    const stem = join(bug.bench.root, 'answers', key.slice(0, 16));
    const [record, log] = [`${stem}.json`, `${stem}.log`];
    if (!existsSync(record)) {
      const { output, ...exit } = await this.runInWorkspace(tree, timeoutMs);
      writeAtomic(log, output);
      writeAtomic(record, JSON.stringify(exit));
    }
    const { code, seconds } = JSON.parse(readFileSync(record, 'utf8')) as TestRun;
    return { code, seconds, log, failures: this.failuresIn(readFileSync(log, 'utf8')) };
  }

  private runInWorkspace(
    tree: Tree,
    timeoutMs: number,
  ): Promise<{ code: number | null; seconds: number; output: string }> {
    const { bug, script } = this;
    const { cwd, env } = bug.settings;
    return withWorkspace(bug, this.contents, { notice() {} }, async (workspace) => {
      await workspace.apply(this.editsFor(tree));
      const chunks: Buffer[] = [];
      const onOutput = (chunk: Buffer): void => void chunks.push(chunk);
      const { code, seconds } = await workspace.run({ script, cwd, env, timeoutMs, onOutput });
      const output = stripVTControlCharacters(Buffer.concat(chunks).toString());
      // A test may be named by its path, and without a sandbox each run has another folder.
      return { code, seconds, output: output.replaceAll(workspace.inside.workspace, '.') };
    });
  }

  private editsFor(tree: Tree): Edits {
    const edits: Edits = new Map();
    for (const path of changedPaths(this.fix.baseline, tree)) {
      const text = tree.get(path);
      const mode = this.fix.programs.has(path) ? PROGRAM_MODE : FILE_MODE;
      edits.set(path, text === undefined ? null : { mode, content: Buffer.from(text, ENCODING) });
    }
    return edits;
  }

  private failuresIn(output: string): string[] {
    const matches = this.fix.language.failures.flatMap((pattern) => [...output.matchAll(pattern)]);
    return [...new Set(matches.map(([, name = '']) => name.trim()))];
  }
}

/** A run that fails and names no test did not build, and so did worse than the real fix. */
export function isAsGoodAs(run: TestRun, withRealFix: TestRun): boolean {
  if (run.code === 0) return true;
  return run.failures.length > 0 && newFailuresOf(run, withRealFix).length === 0;
}

export function newFailuresOf(run: TestRun, withRealFix: TestRun): string[] {
  return run.failures.filter((name) => !withRealFix.failures.includes(name));
}
