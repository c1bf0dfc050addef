import { counted } from '../../domain/bench/words.ts';
import type { TicketReview } from '../../workflows/review/ticket-review.ts';
import type { KeyHandler } from '../tui/screen.tsx';
import { Pager } from './pager.ts';

type Action = 'edit' | 'drop';

/** Turns keys into decisions on tickets. */
export class TicketsController extends Pager<TicketReview> implements KeyHandler {
  /** What `y` would confirm. */
  asked: Action | undefined;
  private leave = (_: 'edit' | 'quit'): void => {};

  constructor(reviews: TicketReview[]) {
    super(reviews, ({ state }) => state === 'marked' || state === 'unread');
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
    this.move(key);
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
}
