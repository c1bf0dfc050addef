// Documents that are added beside an attempt over time, such as verdict-1.json and verdict-2.json.

import type { Entry, Ledger } from '../../cache/ledger.ts';

type Series = 'verdict' | 'flags' | 'review';

const NUMBERED = /^(\w+)-(\d+)\.json$/;

function numbersOf(entry: Entry, series: Series): number[] {
  const own = entry.names.filter((name) => name.startsWith(`${series}-`));
  const numbers = own.flatMap((name) => name.match(NUMBERED)?.[2] ?? []).map(Number);
  return numbers.sort((left, right) => right - left);
}

/** Newest first, without any that was edited. */
export function readSeries<Fields>(entry: Entry, series: Series): Fields[] {
  return numbersOf(entry, series).flatMap(
    (number) => entry.document<Fields>(`${series}-${number}.json`) ?? [],
  );
}

export function addToSeries({ clone }: Ledger, entry: Entry, series: Series, fields: object): void {
  let number = clone.numberAfter(numbersOf(entry, series)[0] ?? 0);
  while (!entry.addDocument(`${series}-${number}.json`, fields)) number += 1;
}
