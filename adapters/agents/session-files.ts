import { join } from 'node:path';
import { listFiles, readUntrusted } from '../system/folders.ts';
import { parseJsonLine } from '../text/lines.ts';

/** The JSON lines that hold `word`, in the session files that a CLI keeps below `folder`. */
export function readSessionLines<Line>(
  folder: string,
  word: string,
  takesFile: (path: string) => boolean = () => true,
): Line[] {
  try {
    return listFiles(folder)
      .filter((file) => file.endsWith('.jsonl') && takesFile(file))
      .flatMap((file) => readUntrusted(join(folder, file))?.split('\n') ?? [])
      .filter((line) => line.includes(word))
      .flatMap((line) => parseJsonLine<Line>(line) ?? []);
  } catch {
    // There is no folder yet, or the agent is changing it.
    return [];
  }
}

/** Keeps the last of the records that share an id, and all that have none. */
export function lastOfEach<Item>(items: Item[], idOf: (item: Item) => string | undefined): Item[] {
  return [...new Map(items.map((item, index) => [idOf(item) ?? index, item])).values()];
}
