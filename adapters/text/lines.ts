import { StringDecoder } from 'node:string_decoder';

const MAX_LINE_LENGTH = 2 ** 21;

/**
 * Turns chunks of bytes into blocks of whole lines, with no newline at the end. Unlike readline it
 * cuts an endless line, so that memory stays bounded.
 */
export class LineSplitter {
  private readonly decoder = new StringDecoder('utf8');
  private partial = '';

  constructor(private readonly onLines: (block: string) => void) {}

  add(chunk: Buffer): void {
    const text = this.decoder.write(chunk);
    const end = text.lastIndexOf('\n');
    if (end >= 0) {
      this.onLines(this.partial + text.slice(0, end));
      this.partial = text.slice(end + 1);
    } else if (this.partial.length < MAX_LINE_LENGTH) {
      this.partial += text;
    }
  }

  end(): void {
    const rest = this.partial + this.decoder.end();
    if (rest) this.onLines(rest);
  }
}

/** Undefined for text that is not a JSON object. */
export function parseJsonLine<Shape>(line: string): Shape | undefined {
  const text = line.trim();
  if (!text.startsWith('{') || !text.endsWith('}')) return undefined;
  try {
    return JSON.parse(line) as Shape;
  } catch {
    return undefined;
  }
}
