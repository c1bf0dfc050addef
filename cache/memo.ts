import { statSync } from 'node:fs';
import { join } from 'node:path';
import { quickHash } from './digest.ts';
import { readText, writeAtomic } from './files.ts';

/** Another build of bakeoff may compute another answer. */
const PROGRAM_STAMP = statSync(new URL(import.meta.url)).ctimeMs;

/** Remembers on disk the answers of slow, pure functions. `question` must hold all that the answer depends on. */
export class Memo {
  constructor(
    private readonly folder: string,
    private readonly readOnly: boolean,
  ) {}

  get<Answer>(question: string): Answer | undefined {
    const text = readText(this.pathOf(question)) ?? '';
    const json = text.slice(text.indexOf('\n') + 1);
    return text.startsWith(`${quickHash(json)}\n`) ? (JSON.parse(json) as Answer) : undefined;
  }

  set<Answer>(question: string, answer: Answer): Answer {
    const json = JSON.stringify(answer);
    if (!this.readOnly) writeAtomic(this.pathOf(question), `${quickHash(json)}\n${json}`);
    return answer;
  }

  async recall<Answer>(question: string, compute: () => Promise<Answer>): Promise<Answer> {
    return this.get<Answer>(question) ?? this.set(question, await compute());
  }

  private pathOf(question: string): string {
    return join(this.folder, quickHash(`${PROGRAM_STAMP}\n${question}`));
  }
}
