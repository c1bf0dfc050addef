import { randomLcg } from 'd3-random';
import { digestOf } from '../../../cache/digest.ts';

/** Choices that depend only on the values that it is made with. */
export class Random {
  private readonly next: () => number;

  constructor(...seed: (string | number)[]) {
    this.next = randomLcg(Number.parseInt(digestOf(seed).slice(0, 8), 16) / 2 ** 32);
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  tossCoin(): boolean {
    return this.below(2) === 0;
  }

  pick<Item>(items: Item[]): Item | undefined {
    return items[this.below(items.length)];
  }

  /** Half of the time it picks among the preferred items, if there are any. */
  pickPreferring<Item>(items: Item[], isPreferred: (item: Item) => boolean): Item | undefined {
    const preferred = items.filter(isPreferred);
    return this.pick(preferred.length > 0 && this.tossCoin() ? preferred : items);
  }

  shuffle<Item>(items: Item[]): Item[] {
    const ranked = items.map((item) => ({ item, rank: this.next() }));
    return ranked.sort((left, right) => left.rank - right.rank).map(({ item }) => item);
  }
}
