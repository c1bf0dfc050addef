import type { BuildEvent } from '../../pipeline/events.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import type { Candidate } from '../../rules/bench/candidates.ts';
import { type Cell, placeIn } from '../../rules/bench/cell.ts';
import type { Matrix } from '../../rules/bench/matrix.ts';
import type { Bug } from '../../rules/bench/project.ts';
import { drive } from '../../rules/drive/drive.ts';
import { groupBy } from '../../rules/maps.ts';
import { Run, type RunOptions } from '../../rules/run.ts';
import type { Target } from '../../rules/targets.ts';
import { type BugView, viewBug } from '../../rules/view/bug.ts';
import { type CellView, viewCell } from '../../rules/view/cell.ts';

/** One run as the screen needs it. A cell is worked out when it is shown, so ten thousand cost no more than ten. */
export class Board {
  readonly run: Run;
  /** What each running task is doing, by its name. */
  readonly doing = new Map<string, string>();
  readonly scored = new Set<string>();
  /** Goes up whenever the engine says anything. */
  version = 0;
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
    this.run = new Run(matrix, target, { ...options, listener });
    this.trials = groupBy(matrix.cells, ({ bug, candidate }) => placeIn(bug, candidate));
  }

  cellsAt(bug: Bug | undefined, candidate: Candidate | undefined): Cell[] {
    return this.trials.get(placeIn(bug, candidate)) ?? [];
  }

  bug(bug: Bug): BugView {
    return viewBug(bug, this.run.peek);
  }

  cell(cell: Cell): CellView {
    const view = viewCell(cell, this.bug(cell.bug), this.run.peek);
    const isBusy = this.doing.has(`drive ${cell.name}`) || this.doing.has(`score ${cell.name}`);
    return isBusy ? { ...view, state: 'running', quality: null, changed: [], detail: '' } : view;
  }

  /** Whether the cell waits for an approval. */
  isOffered(cell: Cell): boolean {
    return this.run.peek(drive(cell))?.status === 'held';
  }

  get isDriving(): boolean {
    return [...this.doing.keys()].some((name) => name.startsWith('drive '));
  }

  private follow(event: BuildEvent): void {
    this.version += 1;
    if (event.type === 'started') this.doing.set(event.task.name, event.task.name);
    if (event.type === 'progress')
      this.doing.set(event.task.name, `${event.task.name}: ${event.text}`);
    if (event.type === 'finished') this.doing.delete(event.task.name);
    const isScore = event.type === 'resolved' && event.task.rule.name === 'score';
    if (isScore && outputOf(event.outcome)) this.scored.add(event.task.id);
  }
}
