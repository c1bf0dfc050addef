import { closeSync, openSync, writeSync } from 'node:fs';
import type { Reader } from '../../adapters/agents/agent.ts';
import { LineSplitter } from '../../adapters/text/lines.ts';
import type { Entry } from '../../cache/ledger.ts';
import { FILES } from '../evidence/documents.ts';
import { type Use, usesOf } from '../evidence/tool-use.ts';

/** How much of the head, and of the tail, a transcript keeps. */
const KEPT_LENGTH = 2 ** 21;

type Stream = 'stdout' | 'stderr';

/**
 * A file of lines. The head is written as it comes, so that a crash keeps it; the tail waits for
 * the end.
 */
class BoundedLog {
  private readonly file: number;
  private readonly tail: string[] = [];
  private written = 0;
  private tailLength = 0;
  private dropped = 0;

  constructor(
    path: string,
    private readonly gap: (note: string) => string,
  ) {
    this.file = openSync(path, 'a');
  }

  /** Lines that must be kept go to the head, however long that is. */
  add(lines: string, mustKeep = false): void {
    if (mustKeep || this.written < KEPT_LENGTH) {
      this.written += lines.length;
      this.write(lines);
      return;
    }
    this.tail.push(lines);
    this.tailLength += lines.length;
    while (this.tailLength > KEPT_LENGTH && this.tail.length > 1) {
      const length = this.tail.shift()?.length ?? 0;
      this.tailLength -= length;
      this.dropped += length;
    }
  }

  close(): void {
    if (this.dropped > 0)
      this.write(this.gap(`[output-limit: ${this.dropped} characters left out]`));
    for (const lines of this.tail) this.write(lines);
    closeSync(this.file);
  }

  private write(lines: string): void {
    try {
      writeSync(this.file, `${lines}\n`);
    } catch {
      // A full disk may cost us some of the log, but must not end a drive that is being paid for.
    }
  }
}

/**
 * Stores an agent's output with secrets masked: the raw stream, and its reading in the shared form.
 */
export class Recorder {
  private readonly raw: BoundedLog;
  private readonly transcript: BoundedLog;
  private readonly splitters: Record<Stream, LineSplitter>;
  private readonly used = new Set<Use>();

  constructor(
    entry: Entry,
    private readonly reader: Reader,
    private readonly mask: (text: string) => string,
  ) {
    this.raw = new BoundedLog(entry.pathOf(FILES.stream), (note) => note);
    this.transcript = new BoundedLog(entry.pathOf(FILES.transcript), (text) =>
      JSON.stringify({ type: 'error', text }),
    );
    const splitter = (stream: Stream): LineSplitter =>
      new LineSplitter((lines) => this.take(lines, stream));
    this.splitters = { stdout: splitter('stdout'), stderr: splitter('stderr') };
  }

  add(chunk: Buffer, stream: Stream): void {
    this.splitters[stream].add(chunk);
  }

  close(): void {
    for (const splitter of Object.values(this.splitters)) splitter.end();
    this.store(this.reader.pieces?.end() ?? [], 'stdout');
    const usage = this.reader.usage();
    if (usage) this.transcript.add(JSON.stringify({ type: 'usage', usage }));
    this.raw.close();
    this.transcript.close();
  }

  private take(lines: string, stream: Stream): void {
    const { reader } = this;
    const filter = (line: string): string[] =>
      (stream === 'stdout' ? reader.pieces?.add(line) : reader.filterLog?.(line)) ?? [line];
    this.store(lines.split('\n').flatMap(filter), stream);
  }

  private store(lines: string[], stream: Stream): void {
    if (lines.length === 0) return;
    const masked = this.mask(lines.join('\n'));
    this.raw.add(masked);
    for (const event of this.reader.read(masked, stream)) {
      // Reports count the attempts that used a server or a skill, so its first use is never cut.
      const firstUses = usesOf(event).filter((use) => !this.used.has(use));
      for (const use of firstUses) this.used.add(use);
      this.transcript.add(JSON.stringify(event), firstUses.length > 0);
    }
  }
}
