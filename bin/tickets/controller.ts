import { counted } from '../../domain/bench/words.ts';
import type { TicketReview } from '../../workflows/review/ticket-review.ts';
import type { KeyHandler } from '../tui/screen.tsx';

type Action = 'edit' | 'drop';

const SCROLL_STEP = 5;
const MOVES: Record<string, number> = { n: 1, right: 1, l: 1, p: -1, left: -1, h: -1 };
const SCROLLS: Record<string, number> = {
  j: 1,
  down: 1,
  ' ': 3,
  pageDown: 3,
  k: -1,
  up: -1,
  pageUp: -3,
};

/** Turns keys into decisions on tickets. */
export class TicketsController implements KeyHandler {
  index = 0;
  scroll = 0;
  /** Set by the screen, which alone knows how long its text is. */
  scrollLimit = 0;
  message = '';
  /** What `y` would confirm. */
  asked: Action | undefined;
  onChange = (): void => {};
  private leave = (_: 'edit' | 'quit'): void => {};

  constructor(readonly reviews: TicketReview[]) {}

  get current(): TicketReview {
    return this.reviews[this.index] as TicketReview;
  }

  /** Resolves when the screen is to make way. */
  nextExit(): Promise<'edit' | 'quit'> {
    return new Promise((resolve) => {
      this.leave = resolve;
    });
  }

  /** A paste decides nothing. */
  press(key: string, alone: boolean): void {
    const { asked } = this;
    [this.asked, this.message] = [undefined, ''];
    try {
      if (key === 'q' || key === 'ctrl-c') this.leave('quit');
      else if (asked && key === 'y' && alone) this.carryOut(asked);
      else if (!asked) this.pressOnTicket(key, alone);
    } catch (error) {
      this.message = (error as Error).message;
    }
    this.onChange();
  }

  /** Says how the audit took an edit. */
  takeEdit(text: string): void {
    if (!this.current.edit(text)) this.message = 'Nothing changed.';
    else if (this.current.blockingFinding)
      this.message = 'Saved, but the audit blocks it. e edits it again.';
    else this.message = 'Saved, and the audit passes. a accepts it.';
    this.scroll = 0;
  }

  private pressOnTicket(key: string, alone: boolean): void {
    const [move, scroll] = [MOVES[key], SCROLLS[key]];
    if (move) this.goTo(this.index + move);
    if (scroll)
      this.scroll = Math.max(0, Math.min(this.scrollLimit, this.scroll + scroll * SCROLL_STEP));
    if (!alone || this.current.state === 'dropped') return;
    if (key === 'a') this.accept();
    if (key === 'e' || key === 'd') this.ask(key === 'e' ? 'edit' : 'drop');
  }

  private accept(): void {
    if (this.current.blockingFinding) {
      this.message = 'The audit blocks this ticket. Edit it, or waive that with audit_allow.';
      return;
    }
    this.current.accept();
    this.goOn(`Accepted ${this.current.bug.label}.`);
  }

  private ask(action: Action): void {
    const { attempts } = this.current;
    if (attempts === 0) {
      this.carryOut(action);
      return;
    }
    const paid = counted(attempts, 'paid attempt');
    this.asked = action;
    this.message =
      action === 'edit'
        ? `An edit makes ${paid} stale, to be paid for again.`
        : `That takes ${paid} out of the reports.`;
  }

  private carryOut(action: Action): void {
    if (action === 'edit') {
      this.leave('edit');
      return;
    }
    const { id, fixSha } = this.current.bug;
    this.current.drop();
    this.goOn(`Dropped ${id}. "bakeoff mine --commit ${fixSha.slice(0, 10)}" brings it back.`);
  }

  /** To the next ticket that has no decision, from the start if need be. */
  private goOn(done: string): void {
    const open = this.reviews.flatMap(({ state }, index) =>
      state === 'marked' || state === 'unread' ? index : [],
    );
    const next = open.find((index) => index > this.index) ?? open[0];
    this.message = next === undefined ? `${done} That was the last. q quits.` : done;
    this.goTo(next ?? this.index);
  }

  private goTo(index: number): void {
    this.index = Math.max(0, Math.min(this.reviews.length - 1, index));
    this.scroll = 0;
  }
}
