import type { Candidate } from '../../domain/bench/candidates.ts';
import { type Cell, placeIn } from '../../domain/bench/cell.ts';
import { groupBy } from '../../domain/bench/maps.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug } from '../../domain/bench/project.ts';
import { standingText } from '../../domain/report/decision/sentences.ts';
import { wordsOf } from '../../domain/report/wording.ts';
import type { BuildEvent } from '../../pipeline/events.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { Run, type RunOptions } from '../../workflows/run/run.ts';
import type { Target } from '../../workflows/run/targets.ts';
import { type BugStatus, bugStatusOf } from '../../workflows/status/bug.ts';
import { type CellStatus, cellStatusOf } from '../../workflows/status/cell.ts';
import type { LiveStatus } from '../views/states.ts';

const NO_ODDS_YET = 'The odds come with the fifth bug that all have attempted.';

/**
 * One run as the screen needs it. A cell is worked out when it is shown, so ten thousand cost no
 * more than ten.
 */
export class Board {
  readonly run: Run;
  /** What each running task is doing, by its name. */
  readonly activities = new Map<string, string>();
  readonly scored = new Set<string>();
  /** Goes up whenever the engine says anything. */
  version = 0;
  private lastOdds: { scored: number; text: string } | undefined;
  private readonly driven = new Set<unknown>();
  private readonly trials: Map<string, Cell[]>;

  constructor(
    readonly matrix: Matrix,
    target: Target,
    options: RunOptions,
  ) {
    const listener = (event: BuildEvent): void => {
      this.follow(event);
      options.listener(event);
    };
    this.run = new Run(matrix, target, { ...options, listener, checksFiles: true });
    this.trials = groupBy(matrix.cells, ({ bug, candidate }) => placeIn(bug, candidate));
  }

  cellsAt(bug: Bug | undefined, candidate: Candidate | undefined): Cell[] {
    return this.trials.get(placeIn(bug, candidate)) ?? [];
  }

  bug(bug: Bug): BugStatus {
    return bugStatusOf(bug, this.run.peek);
  }

  cell(cell: Cell): LiveStatus {
    const status = cellStatusOf(cell, this.bug(cell.bug), this.run.peek);
    const busy: CellStatus = {
      ...status,
      state: 'running',
      quality: null,
      changed: [],
      detail: '',
    };
    if (this.activities.has(`drive ${cell.name}`)) return busy;
    const awaitsScore = this.driven.has(cell) && status.state === 'stale' && !status.needsDrive;
    const isScoring = awaitsScore || this.activities.has(`score ${cell.name}`);
    return isScoring ? { ...busy, isScoring } : status;
  }

  /** Whether the cell waits for an approval. */
  isOffered(cell: Cell): boolean {
    return this.run.plan([cell]).offers.length > 0;
  }

  /** With --until-decided, how the choice stands. It is worked out again as each cell is scored. */
  get odds(): string | undefined {
    const { batches } = this.run;
    if (batches && this.lastOdds?.scored !== this.scored.size) {
      const text = standingText(
        batches.standing(this.run.plan().offers),
        wordsOf(this.run.matrix.bugs),
      );
      this.lastOdds = { scored: this.scored.size, text: text ?? NO_ODDS_YET };
    }
    return this.lastOdds?.text;
  }

  get isDriving(): boolean {
    return [...this.activities.keys()].some((name) => name.startsWith('drive '));
  }

  private follow(event: BuildEvent): void {
    this.version += 1;
    if (event.type === 'started') this.activities.set(event.task.name, event.task.name);
    if (event.type === 'progress')
      this.activities.set(event.task.name, `${event.task.name}: ${event.text}`);
    if (event.type === 'finished') this.activities.delete(event.task.name);
    if (event.type === 'finished' && event.task.rule.paid) this.driven.add(event.task.subject);
    const isScore = event.type === 'resolved' && event.task.rule.name === 'score';
    if (isScore && outputOf(event.outcome)) this.scored.add(event.task.id);
  }
}
