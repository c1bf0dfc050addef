import { type CellPlan, findObjection } from '../../workflows/run/approval.ts';
import { DETAILS, type Section } from '../../workflows/status/details.ts';
import { offerLines, termLines } from '../views/plan.ts';
import { GridState } from './grid-state.ts';
import type { Session } from './session.ts';

/**
 * The keyboard must be this quiet before a review shows, so that nothing typed or pasted earlier
 * can approve.
 */
export const QUIET_MS = 250;
const PAGE = 10;

const STILL_ARMING = 'A drive starts only once its bug is armed and audited.';

export const SECTIONS = Object.keys(DETAILS) as Section[];

const MOVES: Record<string, [rows: number, columns: number]> = {
  up: [-1, 0],
  down: [1, 0],
  left: [0, -1],
  right: [0, 1],
  k: [-1, 0],
  j: [1, 0],
  h: [0, -1],
  l: [0, 1],
  pageUp: [-PAGE, 0],
  pageDown: [PAGE, 0],
  g: [-Infinity, 0],
  G: [Infinity, 0],
};
const SCOPES: Record<string, Parameters<GridState['toggle']>[0]> = {
  ' ': 'cell',
  r: 'row',
  c: 'column',
  a: 'all',
};

export interface Review {
  plan: CellPlan;
  offers: string[];
  terms: string[];
  objection?: string;
  /** True once it is on the screen. */
  isShown: boolean;
}

export function canApprove({ isShown, objection }: Review): boolean {
  return isShown && objection === undefined;
}

/** Turns keys into changes of state. The components draw that state, and decide nothing. */
export class Controller {
  readonly grid: GridState;
  mode: 'grid' | 'filter' | 'opening' | 'review' | 'help' = 'grid';
  review: Review | undefined;
  section: Section = 'overview';
  /**
   * The first line shown in the detail pane or the review. Undefined is the top, or the end of a
   * live transcript.
   */
  scroll: number | undefined;
  /** Set by the pane, which alone knows how long its text is. */
  scrollLimit = 0;
  onChange = (): void => {};
  private opening: NodeJS.Timeout | undefined;

  constructor(readonly session: Session) {
    this.grid = new GridState(session.board);
  }

  /**
   * `key` is one character or a name such as "enter". `alone` is false for a part of a burst, as a
   * paste is.
   */
  press(key: string, alone = true): void {
    const isQuit = key === 'ctrl-c' || (key === 'q' && this.mode !== 'filter');
    if (isQuit) this.quit(key);
    else if (this.mode === 'filter') this.pressInFilter(key);
    else if (key === 'escape') this.back();
    else if (this.mode === 'help') this.mode = 'grid';
    else if (this.mode === 'opening') this.openReview();
    else if (this.mode === 'review') this.pressInReview(key, alone);
    else this.pressInGrid(key);
    this.onChange();
  }

  /** Called now and then: notices that an input was edited. */
  watch(): void {
    if (!this.session.reloadIfChanged()) return;
    const wasReviewing = this.mode === 'review' || this.mode === 'opening';
    if (wasReviewing) this.back();
    this.grid.selected.clear();
    this.session.message = wasReviewing
      ? 'An input changed, so that approval is void. Nothing was started.'
      : 'An input changed, so the bench was loaded again.';
  }

  private quit(key: string): void {
    const isStopping = this.session.interrupt.stopStarting.aborted;
    this.back();
    if (key === 'q' && isStopping) return;
    this.session.stop();
    this.session.message =
      'Starting no more drives, and waiting for those running. Ctrl-C ends them.';
  }

  private back(): void {
    clearTimeout(this.opening);
    if (this.mode === 'grid') this.grid.setFilter('');
    this.mode = 'grid';
    this.review = undefined;
    this.scroll = undefined;
  }

  private pressInFilter(key: string): void {
    if (key === 'enter' || key === 'escape') this.mode = 'grid';
    if (key === 'escape') this.grid.setFilter('');
    else if (key === 'backspace') this.grid.setFilter(this.grid.filter.slice(0, -1));
    else if ([...key].length === 1) this.grid.setFilter(this.grid.filter + key);
  }

  private pressInGrid(key: string): void {
    const [move, scope] = [MOVES[key], SCOPES[key]];
    if (this.session.takesApproval) this.session.message = '';
    if (key === 'J' || key === 'K') this.scrollBy(key === 'J' ? 3 : -3);
    else if (move || key === 'tab' || key === 'shift-tab' || key === 't') this.scroll = undefined;

    if (move) this.grid.move(...move);
    else if (scope) this.select(scope);
    else if (key === 'tab' || key === 'shift-tab') this.turnSection(key === 'tab' ? 1 : -1);
    else if (key === 't') this.grid.trial += 1;
    else if (key === '/') this.mode = 'filter';
    else if (key === '?') this.mode = 'help';
    else if (key === 'enter') this.askForReview();
  }

  private pressInReview(key: string, alone: boolean): void {
    const { review } = this;
    if (MOVES[key]) this.scrollBy(MOVES[key][0]);
    if (key === 'n') this.back();
    if (key !== 'y' || !alone || !review || !canApprove(review)) return;
    this.watch();
    if (this.mode !== 'review') return;
    this.back();
    this.grid.selected.clear();
    this.session.approve(review.plan);
  }

  private select(scope: Parameters<GridState['toggle']>[0]): void {
    if (this.session.phase === 'driving') return;
    if (this.grid.toggle(scope) === 0) this.session.message = 'Nothing there waits for approval.';
  }

  private turnSection(step: number): void {
    this.section =
      SECTIONS.at((SECTIONS.indexOf(this.section) + step) % SECTIONS.length) ?? 'overview';
  }

  private scrollBy(lines: number): void {
    const isFollowing = this.mode === 'grid' && this.section === 'transcript';
    const from = this.scroll ?? (isFollowing ? this.scrollLimit : 0);
    this.scroll = Math.max(0, Math.min(this.scrollLimit, from + lines));
  }

  private askForReview(): void {
    const { session } = this;
    if (session.phase === 'broken') return;
    if (!session.takesApproval)
      session.message = 'Work is still running. Review when it has ended.';
    else if (this.grid.selected.size === 0)
      session.message = 'Nothing is selected. Space selects a cell, and a selects all.';
    else this.openReview();
  }

  private openReview(): void {
    this.mode = 'opening';
    clearTimeout(this.opening);
    this.opening = setTimeout(() => void this.showReview(), QUIET_MS);
  }

  private async showReview(): Promise<void> {
    const { board, selected } = this.grid;
    const timer = this.opening;
    const plan = board.run.plan(board.matrix.cells.filter((cell) => selected.has(cell)));
    const terms = [...termLines(plan), ...(this.session.phase === 'arming' ? [STILL_ARMING] : [])];
    const review = { plan, offers: offerLines(plan), terms, isShown: false };
    const objection = await findObjection(plan, this.session.limits);
    if (this.mode !== 'opening' || timer !== this.opening) return;
    this.review = { ...review, objection };
    this.mode = 'review';
    this.scroll = undefined;
    this.onChange();
  }
}
