interface Choice<Item> {
  wordsOf(item: Item): string[];
  sizeOf(item: Item): number;
  most: number;
  /** The most that their sizes may add up to. The first is taken whatever its size. */
  room: number;
  /** An item with fewer words that no chosen one has is more of the same. */
  fewestNewWords?: number;
}

/** The first item, and then each time the one with the most words that are not among the chosen. */
export function chooseVaried<Item>(
  items: Item[],
  { wordsOf, sizeOf, most, room, fewestNewWords = 1 }: Choice<Item>,
): Item[] {
  const chosen = items.slice(0, 1);
  while (chosen.length < most) {
    const seen = new Set(chosen.flatMap(wordsOf));
    const left = chosen.reduce((rest, item) => rest - sizeOf(item), room);
    const [best] = items
      .filter((item) => sizeOf(item) <= left)
      .map((item) => ({ item, count: wordsOf(item).filter((word) => !seen.has(word)).length }))
      .sort((one, other) => other.count - one.count);
    if (!best || best.count < fewestNewWords) break;
    chosen.push(best.item);
  }
  return chosen;
}

/** Its distinct words, and its numbers of three digits or more. */
export function wordsIn(text: string): string[] {
  return [...new Set(text.match(/[\p{L}_][\p{L}\d_]+|\d{3,}/gu))];
}
