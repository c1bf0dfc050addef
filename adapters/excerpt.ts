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
