import { closest, distance } from 'fastest-levenshtein';

/** The known word that `word` is probably a slip for. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const plain = word.toLowerCase().replaceAll('-', '_');
  const best = closest(plain, known);
  if (distance(plain, best) <= Math.max(2, Math.floor(word.length / 3))) return best;
  return known.find((name) => name.startsWith(`${plain}_`) || plain.startsWith(`${name}_`));
}

/** The remedy for a word that is not one of `known`. */
export function suggest(word: string, known: readonly string[]): string {
  const guess = nearest(word, known);
  if (guess) return `Did you mean "${guess}"?`;
  const more = known.length > 12 ? ', …' : '';
  return known.length > 0
    ? `Use one of: ${known.slice(0, 12).join(', ')}${more}.`
    : 'There are none yet.';
}
