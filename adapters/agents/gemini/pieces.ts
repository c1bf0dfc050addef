import { parseJsonLine } from '../../text/lines.ts';
import type { PieceFilter } from '../agent.ts';

interface Piece {
  delta?: boolean;
  content?: string;
}

const LONGEST_MESSAGE = 2 ** 21;

/** Gemini gives a message only in pieces, so they are joined into one line. */
export class PieceJoiner implements PieceFilter {
  private joined: Required<Piece> | undefined;

  add(line: string): string[] {
    const piece = parseJsonLine<Piece>(line);
    if (!piece?.delta || typeof piece.content !== 'string') return [...this.end(), line];
    const content = (this.joined?.content ?? '') + piece.content;
    this.joined = { ...piece, delta: false, content };
    return content.length > LONGEST_MESSAGE ? this.end() : [];
  }

  end(): string[] {
    const { joined } = this;
    this.joined = undefined;
    return joined ? [JSON.stringify(joined)] : [];
  }
}
