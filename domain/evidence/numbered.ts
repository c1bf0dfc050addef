// Documents that are added beside an attempt over time, such as verdict-1.json and verdict-2.json.

import type { Entry, Ledger } from '../../cache/ledger.ts';

const NAMES = {
  verdict: /^verdict-\d+\.json$/,
  flags: /^flags-\d+\.json$/,
  check: /^check-\d+\.json$/,
  review: /^review-\d+\.json$/,
};

type Series = keyof typeof NAMES;

function numbersOf(entry: Entry, series: Series): number[] {
  return entry.names
    .filter((name) => NAMES[series].test(name))
    .map((name) => Number.parseInt(name.slice(series.length + 1), 10))
    .sort((left, right) => right - left);
}

/** Newest first, without any that was edited. */
export function readSeries<Fields>(entry: Entry, series: Series): Fields[] {
  return numbersOf(entry, series)
    .map((number) => entry.document<Fields>(`${series}-${number}.json`))
    .filter((fields) => fields !== undefined);
}

export function addToSeries({ clone }: Ledger, entry: Entry, series: Series, fields: object): void {
  let number = clone.numberAfter(numbersOf(entry, series)[0] ?? 0);
  while (!entry.addDocument(`${series}-${number}.json`, fields)) number += 1;
}
