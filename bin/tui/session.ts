import { once } from 'node:events';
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

/**
 * In `arming`, free work still runs, but the drives are known and can be approved. `broken` is when
 * the files on disk cannot be loaded. Nothing can be approved until they can.
 */
export type Phase = 'working' | 'arming' | 'idle' | 'driving' | 'broken';

/** The work behind the screen: free rules, then each approved plan, then the graph afresh. */
export class Session {
  board: Board;
  phase: Phase = 'working';
  message = '';
  /** How many drives waited for approval when the free work last began or ended. */
  offered = 0;
  readonly began = Date.now();
  readonly limits: Limits;
  readonly notices: string[] = [];
  private filesDigest: string;
  private work: Promise<void> = Promise.resolve();
  /** Aborted when an approval or an edit takes over from the latest work. */
  private takeOver = new AbortController();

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

  get takesApproval(): boolean {
    return this.phase === 'idle' || this.phase === 'arming';
  }

  start(): void {
    this.begin('working', (takenOver) => this.advance(takenOver));
  }

  /** Loads the bench again if one of its files has changed, and says whether one has. */
  reloadIfChanged(): boolean {
    if (this.phase === 'working' || this.phase === 'driving') return false;
    const filesDigest = digestLoadedFiles(this.board.matrix);
    if (filesDigest === this.filesDigest) return false;
    this.filesDigest = filesDigest;
    this.begin('working', (takenOver) => this.reload(takenOver));
    return true;
  }

  approve(plan: CellPlan): void {
    this.message = '';
    this.begin('driving', async (takenOver) => {
      const message = this.messageAfter(await this.board.run.spend(plan, this.limits));
      if (this.interrupt.stopStarting.aborted) return;
      await this.reload(takenOver);
      if (!takenOver.aborted) this.message = message;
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
    const wasCutShort = this.phase !== 'idle' && this.phase !== 'broken';
    await this.work;
    const { run } = this.board;
    await run.stopFreeWork();
    // Once the operator has approved a choice of cells, the rest were declined and need no
    // approval.
    const spending =
      run.driven.size > 0 || this.request.approvesItself ? undefined : this.request.spending;
    const result = await finish(run, { ...this.request, spending }, { interrupted: false });
    return wasCutShort ? { ...result, exitCode: EXIT.interrupted } : result;
  }

  private begin(phase: Phase, work: (takenOver: AbortSignal) => Promise<void>): void {
    this.takeOver.abort();
    this.takeOver = new AbortController();
    const takenOver = this.takeOver.signal;
    this.phase = phase;
    this.work = this.work
      .then(() => work(takenOver))
      .then(
        () => {
          if (takenOver.aborted) return;
          this.phase = 'idle';
          if (this.request.quitsWhenDone && this.offered === 0) this.stop();
        },
        (error: Error) => {
          if (takenOver.aborted) return;
          this.phase = 'broken';
          this.message = error.message;
        },
      );
  }

  private async advance(takenOver: AbortSignal): Promise<void> {
    const { run } = this.board;
    await run.startFreeWork(this.interrupt.stopStarting);
    this.offered = run.plan().offers.length;
    this.phase = 'arming';
    await Promise.race([run.finishFreeWork(), once(takenOver, 'abort')]);
    if (takenOver.aborted) return;
    await run.publish(this.request);
    this.offered = run.plan().offers.length;
  }

  private async reload(takenOver: AbortSignal): Promise<void> {
    const { matrix: old, run } = this.board;
    await run.stopFreeWork();
    const matrix = await loadMatrix(openBench(old.bench.root, old.bench.options), old.choice);
    this.filesDigest = digestLoadedFiles(matrix);
    const board = this.boardOf(matrix);
    for (const rule of TARGETS) board.run.ran[rule] = run.ran[rule];
    for (const name of run.driven) board.run.driven.add(name);
    this.board = board;
    this.phase = 'working';
    await this.advance(takenOver);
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
