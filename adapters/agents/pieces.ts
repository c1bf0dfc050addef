import type { PieceFilter } from './agent.ts';

/** Leaves out the lines of these types, for a CLI that follows its pieces with the whole. */
export function dropPieces(types: string[]): PieceFilter {
  // Inside a string the quotes would be escaped, so these match only the event itself.
  const marks = types.map((type) => `"type":"${type}"`);
  return {
    add: (line) => (marks.some((mark) => line.includes(mark)) ? [] : [line]),
    end: () => [],
  };
}
