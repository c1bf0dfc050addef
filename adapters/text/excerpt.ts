/** Keeps the head and the tail of an output of any length, in bounded memory. */
export class Excerpt {
  private readonly head: Buffer;
  private readonly ring: Buffer;
  private total = 0;

  constructor(private readonly half: number) {
    this.head = Buffer.allocUnsafe(half);
    this.ring = Buffer.allocUnsafe(half);
  }

  get isCut(): boolean {
    return this.total > 2 * this.half;
  }

  add(chunk: Buffer): void {
    let offset = 0;
    while (offset < chunk.length) {
      const target = this.total < this.half ? this.head : this.ring;
      const copied = chunk.copy(target, this.total % this.half, offset);
      offset += copied;
      this.total += copied;
    }
  }

  toString(): string {
    if (!this.isCut) {
      return Buffer.concat([this.head, this.ring], this.total).toString();
    }
    const seam = this.total % this.half;
    const tail = Buffer.concat([this.ring.subarray(seam), this.ring.subarray(0, seam)]);
    return `${this.head}\n[output-limit: ${this.total - 2 * this.half} bytes left out]\n${tail}`;
  }
}

export function lastLines(text: string, count: number): string {
  return text.trimEnd().split('\n').slice(-count).join('\n').slice(-2000);
}

/** Lines that name a cause. The first pattern that matches any line decides. */
const ERROR_LINES = [
  /^E +(\w+\.)*\w*(Error|Exception|Warning)\b/,
  // unittest names the module that did not load before it says why.
  /^[\s#]*(Uncaught )?((\w+\.)*\w*(Error|Exception)|(\w+\.){2,}[A-Z]\w+)( \[\w+\])?: (?!Failed to import test)\S/,
  /^npm (error|ERR!) (?!code |path |errno |syscall |command failed|A complete log)\S/,
  /^\s*(error(\[\w+\])?|ERROR|fatal|panic): \S|^\s*ERR_\w+ |^\[ERROR\] \S|^\s*× |: error\b/,
  /^\S+\.go:\d+:\d+: |^E +\S|^\s*(not ok|FAIL|--- FAIL:) |: (command )?not found$/,
];

function indexOfError(lines: string[]): number {
  const indexes = ERROR_LINES.map((pattern) =>
    lines.findIndex((line) => pattern.test(line.slice(0, 300))),
  );
  return indexes.find((index) => index >= 0) ?? -1;
}

export function firstErrorLine(text: string): string | undefined {
  const lines = text.split('\n');
  return lines[indexOfError(lines)]?.replace(/^[E#] +/, '').trim();
}

/** From just before the first error, or else the end of the text. */
export function linesFromError(text: string, count: number): string {
  const lines = text.trimEnd().split('\n');
  const start = Math.min(indexOfError(lines), lines.length - count + 2) - 2;
  if (indexOfError(lines) < 0) return lastLines(text, count);
  return lines
    .slice(Math.max(0, start))
    .slice(0, count)
    .map((line) => line.slice(0, 300))
    .join('\n');
}
