import { join } from 'node:path';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { writeAtomic } from '../../../cache/files.ts';
import type { Bug } from '../../../domain/bench/project.ts';
import type { Candidate } from './agent.ts';
import type { Options } from './options.ts';

export interface Cell {
  candidate: string;
  state: string;
  quality: string | null;
  detail?: string | null;
}

interface Reply {
  error?: string;
  bugs: { armed: boolean | null; reason: string | null }[];
  cells: Cell[];
}

/** The built bakeoff, at work in the benchmark's own bench. */
export class Cli {
  constructor(private readonly options: Options) {}

  /** Says why, if the bug does not arm. */
  async arm(bug: Bug): Promise<string | undefined> {
    this.writeCandidates(bug, []);
    const { bugs } = await this.ask('arm', bug, this.options.armAgain ? ['--again'] : []);
    return bugs[0]?.armed ? undefined : `it does not arm (${bugs[0]?.reason})`;
  }

  async driveAndScore(bug: Bug, candidates: Candidate[]): Promise<Cell[]> {
    this.writeCandidates(bug, candidates);
    const approval = ['--yes', '--max-cost', `${candidates.length}`];
    const { cells } = await this.ask('run', bug, [
      ...approval,
      '--drive-jobs',
      `${this.options.jobs}`,
    ]);
    return cells;
  }

  /** The command that shows a cell's patch, verdict and test logs. */
  showCommand(bug: Bug, key: string): string[] {
    const { bakeoff, work } = this.options;
    return ['node', bakeoff, '-C', work, 'show', bug.id, key, ...selectionOf(bug)];
  }

  private writeCandidates(bug: Bug, candidates: Candidate[]): void {
    const distinct = new Map(candidates.map((candidate) => [candidate.key, candidate]));
    const text = stringify({ candidates: [...distinct.values()] });
    writeAtomic(join(this.options.work, candidatesFileOf(bug)), text);
  }

  private async ask(command: string, bug: Bug, flags: string[]): Promise<Reply> {
    const { bakeoff, work, sandbox, jobs } = this.options;
    const common = ['--bug', bug.id, '--sandbox', sandbox, '--jobs', `${jobs}`, '--json'];
    const args = [bakeoff, command, ...selectionOf(bug), ...common, ...flags];
    const { stdout, stderr } = await execa(process.execPath, args, {
      cwd: work,
      stdin: 'ignore',
      reject: false,
    });
    const reply = stdout.length > 0 ? (JSON.parse(stdout) as Reply) : undefined;
    if (reply && !reply.error) return reply;
    throw new Error(`"bakeoff ${command}" failed on ${bug.name}: ${reply?.error ?? stderr}`);
  }
}

/** Each bug has candidates of its own. */
function candidatesFileOf(bug: Bug): string {
  return `candidates/${bug.name}.yaml`;
}

function selectionOf(bug: Bug): string[] {
  return ['--project', bug.project.id, '--candidates', candidatesFileOf(bug)];
}
