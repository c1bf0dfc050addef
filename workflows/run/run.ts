import { abandonedEntry, recover } from '../../domain/attempt/recover.ts';
import { missingPaths } from '../../domain/bench/candidates.ts';
import type { Cell } from '../../domain/bench/cell.ts';
import { labelOf } from '../../domain/bench/cell.ts';
import { groupBy } from '../../domain/bench/maps.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug, Project } from '../../domain/bench/project.ts';
import { fetchImages } from '../../domain/environment/image.ts';
import { awaitsImport, RESULT_FILE } from '../../domain/evidence/cell-state.ts';
import { pinPortableDigests } from '../../domain/evidence/exact-digests.ts';
import { standingText } from '../../domain/report/decision/sentences.ts';
import type { Copies, Published } from '../../domain/report/files.ts';
import { recordedCells, scopeOf } from '../../domain/report/scope.ts';
import { wordsOf } from '../../domain/report/wording.ts';
import { InputError } from '../../manifest/input-error.ts';
import { Build } from '../../pipeline/build.ts';
import type { BuildEvent, Listener } from '../../pipeline/events.ts';
import type { Executor } from '../../pipeline/executor.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import type { Task } from '../../pipeline/rule.ts';
import type { Limits } from '../../pipeline/spend.ts';
import { clone } from '../../rules/clone.ts';
import { inspect } from '../../rules/inspect.ts';
import { result } from '../../rules/result.ts';
import { summarize } from '../../rules/summarize.ts';
import { bugStatusOf, type Peek } from '../status/bug.ts';
import { type MatrixStatus, matrixStatusOf, readGraph } from '../status/matrix.ts';
import { type CellOffer, type CellPlan, findObjection } from './approval.ts';
import { BugQueue } from './bug-queue.ts';
import { findFileProblems } from './ignored-files.ts';
import { contextOf } from './outside-rule.ts';
import { commandOf, goalOf, reaches, TARGETS, type Target } from './targets.ts';
import { Batches } from './until-decided.ts';

export interface RunOptions {
  jobs: number;
  signal: AbortSignal;
  listener: Listener;
  executor?: Executor;
  mustRun?(task: Task): boolean;
  /** Takes in what workers did for a cell while no coordinator was there. */
  collect?(cell: Cell, signal: AbortSignal): Promise<void>;
  /** Drive only while more bugs could change which candidate is chosen. */
  untilDecided?: boolean;
  /** Refuse `files` that an agent would ignore. A command that only scores or reports does not. */
  checksFiles?: boolean;
}

/**
 * How many cells wait for their bugs at once. Holding all of a large matrix in flight only costs
 * memory.
 */
const CELLS_AHEAD = 200;

export type RunCounts = Record<Target, number>;

export function emptyRunCounts(): RunCounts {
  return Object.fromEntries(TARGETS.map((target) => [target, 0])) as RunCounts;
}

/**
 * One command's way through the graph: the free work, then what is approved, then the files for
 * people.
 */
export class Run {
  readonly build: Build;
  /** How many tasks of each rule ran. */
  readonly ran = emptyRunCounts();
  readonly errors = new Set<Error>();
  /** The names of the cells that were launched. */
  readonly driven = new Set<string>();
  readonly batches: Batches | undefined;
  readonly peek: Peek = (task) => this.build.peek(task);
  /** The bugs for which a step of arming ran. Both steps count as one. */
  private readonly armedBugs = new Set<string>();
  private queue: BugQueue | undefined;

  constructor(
    readonly matrix: Matrix,
    readonly target: Target,
    private readonly options: RunOptions,
    private readonly goal = goalOf(target),
  ) {
    refuseBadInput(matrix, target);
    this.batches = options.untilDecided ? new Batches(matrix) : undefined;
    const listener = (event: BuildEvent): void => {
      this.count(event);
      options.listener(event);
    };
    this.build = new Build({ ...options, listener, records: matrix.bench.records });
  }

  /** Does all that is free, for all the cells or for some. */
  async doFreeWork(cells = this.matrix.cells): Promise<void> {
    await this.begin(cells);
    const forBugs = this.matrix.bugs
      .flatMap((bug) => this.goal.bugTasks(bug))
      .map((task) => this.build.resolve(task));
    const waiting = cells.values();
    const takeCells = async (): Promise<void> => {
      for (const cell of waiting)
        for (const task of this.tasksOf([cell])) await this.build.resolve(task);
    };
    await Promise.all([
      ...forBugs,
      ...Array.from({ length: this.options.jobs + CELLS_AHEAD }, takeCells),
    ]);
  }

  /**
   * Offers the drives, and leaves the free work running, so that agents can work beside the suites
   * of later bugs. With --until-decided it does all that work first: the batches are drawn from the
   * bugs that armed.
   */
  async startFreeWork(stopStarting: AbortSignal): Promise<void> {
    if (this.batches) return this.doFreeWork();
    const { bugs, cells } = this.matrix;
    await this.begin(cells);
    await Promise.all(bugs.map((bug) => this.build.resolve(inspect(bug))));
    // A cell that cannot be offered fails again in its free work, which reports why.
    for (const cell of cells.filter((one) => !awaitsImport(one)))
      await this.build.offerEarly(this.goal.paidTask(cell)).catch(() => {});
    const cellsOf = groupBy(cells, ({ bug }) => bug);
    const work = async (bug: Bug): Promise<void> => {
      const tasks = [...this.goal.bugTasks(bug), ...this.tasksOf(cellsOf.get(bug) ?? [])];
      await Promise.all(tasks.map((task) => this.build.resolve(task)));
    };
    this.queue = new BugQueue(bugs, work, { jobs: this.options.jobs, stopStarting });
  }

  /** Waits for what `startFreeWork` left running. */
  async finishFreeWork(): Promise<void> {
    await this.queue?.finishAll();
  }

  /** Waits only for the bugs that are under way. */
  async stopFreeWork(): Promise<void> {
    await this.queue?.stop();
  }

  /**
   * The output of a task that this run has built. If it did not pass, throws with what is wrong
   * with its bug.
   */
  require<Passed>(task: Task<unknown, Passed>, bug: Bug): Passed {
    const outcome = this.peek(task);
    if (outcome?.status === 'done' && outcome.passed) return outcome.output as Passed;
    const { reason, detail } = bugStatusOf(bug, this.peek);
    const cause =
      [reason, detail].filter(Boolean).join(': ') || `"bakeoff ${task.rule.name}" says why`;
    this.throwFirstError();
    throw new Error(`${task.name} did not pass. ${cause}`);
  }

  throwFirstError(): void {
    const [first] = this.errors;
    if (first) throw first;
  }

  /** The drives that wait for approval, less those whose gates have failed since they were offered. */
  plan(cells = this.matrix.cells): CellPlan {
    const mayStart = (task: Task): boolean => (this.peek(task)?.status ?? 'held') === 'held';
    return this.build.plan(cells.map(this.goal.paidTask).filter(mayStart));
  }

  /**
   * Drives the cells of a plan if `digest` is still theirs, scoring each as it ends. Returns what did
   * not start.
   */
  async spend({ offers, digest }: CellPlan, limits: Limits): Promise<CellOffer[] | 'void'> {
    const tasks = offers.map(({ task }) => task);
    const plan = this.build.plan(tasks);
    const objection = plan.digest === digest && (await findObjection(plan, limits));
    if (objection) throw new InputError(objection);
    const scoring: Promise<unknown>[] = [];
    const after = (cell: Cell): void => {
      this.driven.add(cell.name);
      scoring.push(...this.tasksOf([cell]).map((task) => this.build.resolve(task)));
    };
    const nextBatch = async (waiting: CellOffer[]): Promise<CellOffer[]> => {
      await Promise.all(scoring);
      return this.chooseBatch(waiting);
    };
    const { queue } = this;
    queue?.putFirst(tasks.map(({ subject }) => subject.bug));
    const waitForGates = ({ bug }: Cell): Promise<void> | undefined => queue?.finish(bug);
    const spending = { ...limits, waitForGates, after, nextBatch };
    const left = await this.build.spend(tasks, digest, spending);
    await Promise.all(scoring);
    return left;
  }

  /**
   * Writes the result files and, for the last target, the reports. Returns what they conclude.
   */
  async publish(
    options: { narrow?: boolean; copies?: Copies } = {},
  ): Promise<Published | undefined> {
    if (this.target !== 'summarize') {
      if (reaches(this.target, 'drive')) await this.writeResults(this.matrix.cells);
      return undefined;
    }
    const scope = scopeOf(this.matrix, options.narrow ?? false);
    const reports = await this.build.resolve(summarize({ ...scope, copies: options.copies ?? {} }));
    await this.writeResults(recordedCells(scope));
    // The round that was driven need not be the one that is reported.
    if (this.matrix.choice.round) await this.writeResults(this.matrix.cells);
    return outputOf(reports);
  }

  async writeResults(cells: Cell[]): Promise<void> {
    for (const cell of cells) await this.build.resolve(result(cell));
  }

  /** How everything stands, in the rules that this run stopped short of too. */
  async status(): Promise<MatrixStatus> {
    if (reaches(this.target, 'score')) return matrixStatusOf(this.matrix, this.peek);
    const read = await readGraph(this.matrix);
    return matrixStatusOf(this.matrix, (task) => this.peek(task) ?? read(task));
  }

  /** What comes before any bug's own work. */
  private async begin(cells: Cell[]): Promise<void> {
    const cloned = await this.cloneProjects();
    const problems = this.options.checksFiles ? await findFileProblems(cells, this.build) : [];
    if (problems.length > 0) throw new InputError(...problems);
    if (reaches(this.target, 'install'))
      await fetchImages(this.matrix.bugs, contextOf(this.options));
    await this.forEachCell(cells, pinPortableDigests);
    if (reaches(this.target, 'drive'))
      await this.takeInWork(cells.filter(({ bug }) => cloned.includes(bug.project)));
  }

  private chooseBatch(waiting: CellOffer[]): CellOffer[] {
    if (!this.batches) return waiting;
    const batch = this.batches.next(waiting);
    const text = standingText(this.batches.standing(waiting), wordsOf(this.matrix.bugs));
    if (text && batch.length > 0) this.options.listener({ type: 'notice', text });
    return batch;
  }

  /** Clones the projects that a bug is chosen of, and returns those that could be. */
  private async cloneProjects(): Promise<Project[]> {
    const { projects, bugs } = this.matrix;
    const wanted = bugs.length > 0 ? [...new Set(bugs.map((bug) => bug.project))] : projects;
    const outcomes = await Promise.all(wanted.map((project) => this.build.resolve(clone(project))));
    return wanted.filter((_, index) => outcomes[index]?.status === 'done');
  }

  /** Stores what workers and crashed drives have left. */
  private async takeInWork(cells: Cell[]): Promise<void> {
    const { collect, signal } = this.options;
    if (collect)
      await Promise.all(cells.map((cell) => this.forEachCell([cell], () => collect(cell, signal))));
    await this.forEachCell(cells.filter(abandonedEntry), async (cell) => {
      // A mirror that was cloned anew lacks a baseline that has submodules or LFS files filled in.
      await this.build.resolve(inspect(cell.bug));
      await recover(cell);
    });
  }

  /** One cell's trouble is noted, and does not stop the others. */
  private async forEachCell(cells: Cell[], work: (cell: Cell) => unknown): Promise<void> {
    for (const cell of cells) {
      try {
        await work(cell);
      } catch (error) {
        this.options.signal.throwIfAborted();
        this.errors.add(new Error(`${labelOf(cell)}: ${(error as Error).message}`));
      }
    }
  }

  private tasksOf(cells: Cell[]): Task[] {
    return cells.flatMap((cell) => this.goal.lastTask(cell) ?? []);
  }

  private count(event: BuildEvent): void {
    if (event.type === 'resolved' && event.outcome.status === 'failed')
      this.errors.add(event.outcome.error);
    if (event.type !== 'finished') return;
    // A worktree is an output of prepare, though one rule makes it for all of a bug's cells.
    const rule = event.changed.includes('worktree') ? 'prepare' : commandOf(event.task);
    const isCounted = rule === 'arm' && this.armedBugs.has(event.task.id);
    if (rule === 'arm') this.armedBugs.add(event.task.id);
    if (rule in this.ran && !isCounted) this.ran[rule as Target] += 1;
    // Likewise, a result file that is restored counts as summarizing.
    if (this.target === 'summarize' && event.changed.includes(RESULT_FILE))
      this.ran.summarize ||= 1;
  }
}

function refuseBadInput({ bugs, candidates }: Matrix, target: Target): void {
  const problems = [
    ...(reaches(target, 'arm') ? bugs.flatMap((bug) => bug.problem ?? []) : []),
    ...(reaches(target, 'audit') ? candidates.flatMap(missingPaths) : []),
  ];
  if (problems.length > 0) throw new InputError(...problems);
}
