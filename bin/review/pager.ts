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

/** Where a reviewer is in a list of things to decide on, one to a screen. */
export class Pager<Review> {
  index = 0;
  scroll = 0;
  /** Set by the screen, which alone knows how long its text is. */
  scrollLimit = 0;
  message = '';
  onChange = (): void => {};

  constructor(
    readonly reviews: Review[],
    private readonly isOpen: (review: Review) => boolean,
  ) {}

  get current(): Review {
    return this.reviews[this.index] as Review;
  }

  get position(): string {
    const left = this.reviews.filter(this.isOpen).length;
    return `${this.index + 1} of ${this.reviews.length} · ${left} to review`;
  }

  protected move(key: string): void {
    const [move, scroll] = [MOVES[key], SCROLLS[key]];
    if (move) this.goTo(this.index + move);
    if (scroll)
      this.scroll = Math.max(0, Math.min(this.scrollLimit, this.scroll + scroll * SCROLL_STEP));
  }

  /** To the next one that has no decision, from the start if need be. */
  protected goOn(done: string): void {
    const open = this.reviews.flatMap((review, index) => (this.isOpen(review) ? index : []));
    const next = open.find((index) => index > this.index) ?? open[0];
    this.message = next === undefined ? `${done} That was the last. q quits.` : done;
    this.goTo(next ?? this.index);
  }

  private goTo(index: number): void {
    this.index = Math.max(0, Math.min(this.reviews.length - 1, index));
    this.scroll = 0;
  }
}
