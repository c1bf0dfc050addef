/** Every format shows the same tables. */
export interface Table {
  title: string;
  note?: string;
  columns: string[];
  rows: string[][];
}

/** No table has more, since that is all that a slide holds. */
export const MOST_COLUMNS = 6;

export function pagesOf<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, page) =>
    items.slice(page * size, (page + 1) * size),
  );
}
