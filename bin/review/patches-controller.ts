import type { PatchToReview } from '../../workflows/review/patch-review.ts';
import type { KeyHandler } from '../tui/screen.tsx';
import { Pager } from './pager.ts';

/** Turns keys into decisions on patches. */
export class PatchesController extends Pager<PatchToReview> implements KeyHandler {
  /** What has been typed, while a rejection waits for its reason. */
  reason: string | undefined;
  showsTicket = false;
  private leave = (): void => {};
  readonly exit = new Promise<void>((resolve) => {
    this.leave = resolve;
  });

  constructor(reviews: PatchToReview[]) {
    super(reviews, ({ review }) => review === undefined);
  }

  press(key: string, alone: boolean): void {
    this.message = '';
    try {
      if (key === 'ctrl-c') this.leave();
      else if (this.reason === undefined) this.pressOnPatch(key, alone);
      else this.pressInReason(key, this.reason);
    } catch (error) {
      this.message = (error as Error).message;
    }
    this.onChange();
  }

  /** A paste decides nothing. */
  private pressOnPatch(key: string, alone: boolean): void {
    this.move(key);
    if (key === 'q') this.leave();
    if (key === 'tab') [this.showsTicket, this.scroll] = [!this.showsTicket, 0];
    if (key === 'r' && alone) this.reason = '';
    if (key === 'a' && alone) {
      this.current.decide('accepted', '');
      this.goOn('Accepted.');
    }
  }

  private pressInReason(key: string, typed: string): void {
    if (key === 'escape') this.reason = undefined;
    else if (key === 'backspace') this.reason = [...typed].slice(0, -1).join('');
    else if (key === 'enter') this.reject(typed.trim());
    else if ([...key].length === 1) this.reason = typed + key;
  }

  private reject(reason: string): void {
    if (reason === '') {
      this.message = 'Type a reason, or press Esc.';
      return;
    }
    this.current.decide('rejected', reason);
    this.reason = undefined;
    this.goOn('Rejected.');
  }
}
