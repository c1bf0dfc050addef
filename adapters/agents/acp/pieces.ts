import type { ContentChunk, SessionNotification } from '@agentclientprotocol/sdk';
import { parseJsonLine } from '../../text/lines.ts';
import type { PieceFilter } from '../agent.ts';

const LONGEST_MESSAGE = 2 ** 21;

interface Piece {
  line: { params: SessionNotification };
  kind: string;
  text: string;
}

/** Joins the chunks of a message, or of a thought, into one line. */
export class ChunkJoiner implements PieceFilter {
  private joined: Piece | undefined;

  add(line: string): string[] {
    const piece = readPiece(line);
    if (!piece) return [...this.end(), line];
    const ended = piece.kind === this.joined?.kind ? [] : this.end();
    const text = (this.joined?.text ?? '') + piece.text;
    this.joined = { ...piece, text };
    return text.length > LONGEST_MESSAGE ? [...ended, ...this.end()] : ended;
  }

  end(): string[] {
    if (!this.joined) return [];
    const { line, kind, text } = this.joined;
    this.joined = undefined;
    const update = { sessionUpdate: kind, content: { type: 'text', text } };
    return [JSON.stringify({ ...line, params: { ...line.params, update } })];
  }
}

function readPiece(text: string): Piece | undefined {
  const line = parseJsonLine<Piece['line']>(text);
  const kind = line?.params?.update?.sessionUpdate;
  if (!line || (kind !== 'agent_message_chunk' && kind !== 'agent_thought_chunk')) return undefined;
  const { content } = line.params.update as ContentChunk;
  return content?.type === 'text' ? { line, kind, text: content.text } : undefined;
}
