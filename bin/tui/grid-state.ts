import type { Candidate } from '../../domain/bench/candidates.ts';
import type { Cell } from '../../domain/bench/cell.ts';
import type { Bug } from '../../domain/bench/project.ts';
import type { Board } from './board.ts';

/** Where the cursor is, what the filter lets through, and which cells are selected. */
export class GridState {
  bugs: Bug[] = [];
  candidates: Candidate[] = [];
  row = 0;
  column = 0;
  trial = 0;
  filter = '';
  readonly selected = new Set<Cell>();

  constructor(public board: Board) {
    this.setFilter('');
  }

  /** A board that was loaded afresh has other cells, so nothing stays selected. */
  show(board: Board): void {
    if (board === this.board) return;
    this.board = board;
    this.selected.clear();
    this.setFilter(this.filter);
  }

  get cellsHere(): Cell[] {
    return this.board.cellsAt(this.bugs[this.row], this.candidates[this.column]);
  }

  get cell(): Cell | undefined {
    const cells = this.cellsHere;
    return cells[this.trial % cells.length];
  }

  move(rows: number, columns: number): void {
    this.row = Math.max(0, Math.min(this.bugs.length - 1, this.row + rows));
    this.column = Math.max(0, Math.min(this.candidates.length - 1, this.column + columns));
  }

  /** Narrows the bugs, the candidates or both: whichever have a match. */
  setFilter(filter: string): void {
    const { matrix } = this.board;
    const matches = (text: string): boolean => text.toLowerCase().includes(filter.toLowerCase());
    const bugs = matrix.bugs.filter(({ label, title }) => matches(label) || matches(title));
    const candidates = matrix.candidates.filter(({ key }) => matches(key));
    this.filter = filter;
    this.bugs = bugs.length === 0 && candidates.length > 0 ? matrix.bugs : bugs;
    this.candidates = candidates.length === 0 ? matrix.candidates : candidates;
    this.move(0, 0);
  }

  /**
   * Selects the cells that wait for approval, or deselects them if all are selected. Returns how
   * many there are.
   */
  toggle(scope: 'cell' | 'row' | 'column' | 'all'): number {
    const bugs =
      scope === 'cell' || scope === 'row' ? this.bugs.slice(this.row, this.row + 1) : this.bugs;
    const isOneColumn = scope === 'cell' || scope === 'column';
    const candidates = isOneColumn
      ? this.candidates.slice(this.column, this.column + 1)
      : this.candidates;
    const cells = bugs.flatMap((bug) =>
      candidates.flatMap((candidate) => this.board.cellsAt(bug, candidate)),
    );
    const offered = cells.filter((cell) => this.board.isOffered(cell));
    const release = offered.every((cell) => this.selected.has(cell));
    for (const cell of offered) {
      if (release) this.selected.delete(cell);
      else this.selected.add(cell);
    }
    return offered.length;
  }
}
