import { statSync } from 'node:fs';
import { join } from 'node:path';
import { quickHash } from './digest.ts';
import { readText, writeAtomic } from './files.ts';

/** Another build of bakeoff may compute another answer. */
export const PROGRAM_STAMP = statSync(new URL(import.meta.url)).ctimeMs;

/**
 * Remembers on disk the answers of slow, pure functions. `question` must hold all that the answer
 * depends on.
 */
export class Memo {
  constructor(
    private readonly folder: string,
    private readonly readOnly: boolean,
  ) {}

  get<Value>(question: string): Value | undefined {
    const text = readText(this.pathOf(question)) ?? '';
    const json = text.slice(text.indexOf('\n') + 1);
    return text.startsWith(`${quickHash(json)}\n`) ? (JSON.parse(json) as Value) : undefined;
  }

  set<Value>(question: string, answer: Value): Value {
    const json = JSON.stringify(answer);
    if (!this.readOnly) writeAtomic(this.pathOf(question), `${quickHash(json)}\n${json}`);
    return answer;
  }

  async getOrCompute<Value>(question: string, compute: () => Promise<Value>): Promise<Value> {
    return this.get<Value>(question) ?? this.set(question, await compute());
  }

  private pathOf(question: string): string {
    return join(this.folder, quickHash(`${PROGRAM_STAMP}\n${question}`));
  }
}
