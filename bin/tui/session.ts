import { openBench } from '../../domain/bench/bench.ts';
import { digestLoadedFiles, loadMatrix, type Matrix } from '../../domain/bench/matrix.ts';
import { counted } from '../../domain/bench/words.ts';
import type { Limits } from '../../pipeline/spend.ts';
import { type CellOffer, type CellPlan, newLimits } from '../../workflows/run/approval.ts';
import { finish, type RunResult } from '../../workflows/run/execute.ts';
import { EXIT } from '../../workflows/run/exit-codes.ts';
import type { RunOptions } from '../../workflows/run/run.ts';
import { TARGETS } from '../../workflows/run/targets.ts';
import type { CommandRequest } from '../flags.ts';
import type { Interrupt } from '../interrupt.ts';
import { Board } from './board.ts';

/** `broken` is when the files on disk cannot be loaded. Nothing can be approved until they can. */
export type Phase = 'working' | 'idle' | 'driving' | 'broken';

/** The work behind the screen: free rules, then each approved plan, then the graph afresh. */
export class Session {
  board: Board;
  phase: Phase = 'working';
  message = '';
  /** How many drives waited for approval when the free work last ended. */
  offered = 0;
  readonly began = Date.now();
  readonly limits: Limits;
  readonly notices: string[] = [];
  private filesDigest: string;
  private work: Promise<void> = Promise.resolve();

  constructor(
    matrix: Matrix,
    private readonly request: CommandRequest,
    readonly interrupt: Interrupt,
    private readonly remote: Pick<RunOptions, 'executor' | 'collect'> = {},
  ) {
    this.limits = newLimits(request.spending, interrupt.stopStarting);
    this.filesDigest = digestLoadedFiles(matrix);
    this.board = this.boardOf(matrix);
  }

  start(): void {
    this.begin('working', () => this.advance());
  }

  /** Loads the bench again if one of its files has changed, and says whether one has. */
  reloadIfChanged(): boolean {
    if (this.phase === 'working' || this.phase === 'driving') return false;
    const filesDigest = digestLoadedFiles(this.board.matrix);
    if (filesDigest === this.filesDigest) return false;
    this.filesDigest = filesDigest;
    this.begin('working', () => this.reload());
    return true;
  }

  approve(plan: CellPlan): void {
    this.message = '';
    this.begin('driving', async () => {
      const cells = plan.offers.map(({ task }) => task.subject);
      const left = await this.board.run.spend(plan.digest, this.limits, cells);
      const message = this.messageAfter(left);
      if (this.interrupt.stopStarting.aborted) return;
      await this.reload();
      this.message = message;
    });
  }

  /** Asks the work to stop. A second request ends running drives too. */
  stop(): void {
    this.interrupt.request(this.board.isDriving);
  }

  /** Resolves once the work has stopped. */
  async ended(): Promise<RunResult> {
    const { stopStarting } = this.interrupt;
    if (!stopStarting.aborted)
      await new Promise((resolve) => stopStarting.addEventListener('abort', resolve));
    const wasCutShort = this.phase === 'working' || this.phase === 'driving';
    await this.work;
    const { run } = this.board;
    // Once the operator has approved a choice of cells, the rest were declined and need no
    // approval.
    const spending =
      run.driven.size > 0 || this.request.approvesItself ? undefined : this.request.spending;
    const result = await finish(run, { ...this.request, spending }, { interrupted: false });
    return wasCutShort ? { ...result, exitCode: EXIT.interrupted } : result;
  }

  private begin(phase: Phase, work: () => Promise<void>): void {
    this.phase = phase;
    this.work = work().then(
      () => {
        this.phase = 'idle';
        if (this.request.quitsWhenDone && this.offered === 0) this.stop();
      },
      (error: Error) => {
        this.phase = 'broken';
        this.message = error.message;
      },
    );
  }

  private async advance(): Promise<void> {
    await this.board.run.doFreeWork();
    await this.board.run.publish(this.request);
    this.offered = this.board.run.plan().offers.length;
  }

  private async reload(): Promise<void> {
    const { matrix: old, run } = this.board;
    const matrix = await loadMatrix(openBench(old.bench.root, old.bench.options), old.choice);
    this.filesDigest = digestLoadedFiles(matrix);
    const board = this.boardOf(matrix);
    for (const rule of TARGETS) board.run.ran[rule] = run.ran[rule];
    for (const name of run.driven) board.run.driven.add(name);
    this.board = board;
    this.phase = 'working';
    await this.advance();
  }

  private messageAfter(left: CellOffer[] | 'void'): string {
    if (left === 'void') return 'The plan changed, so that approval is void. Nothing was started.';
    if (left.length > 0) return `${counted(left.length, 'drive')} did not fit --max-cost.`;
    const [error] = this.board.run.errors;
    return error?.message ?? 'Done. q quits, and prints the results.';
  }

  private boardOf(matrix: Matrix): Board {
    return new Board(matrix, this.request.target, {
      ...this.remote,
      jobs: this.request.flags.jobs,
      signal: this.interrupt.now,
      untilDecided: this.request.spending?.untilDecided,
      listener: (event) => {
        if (event.type === 'notice') this.notices.push(event.text);
      },
    });
  }
}
