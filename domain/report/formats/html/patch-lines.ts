import { parsePatch } from 'diff';
import type { Flag } from '../../../evidence/documents.ts';

export interface PatchLine {
  kind: 'file' | 'other' | 'added' | 'removed' | 'kept';
  text: string;
  /** In the patched file. A removed line has that of the line that follows it. */
  number: number;
  flags: Flag[];
}

const KINDS: Record<string, PatchLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'kept' };

/** Several lines can have one number. A flag is about a change, so those come first. */
const FLAGGED_FIRST: PatchLine['kind'][] = ['added', 'removed', 'kept'];

/** The lines of a patch, each with its number and the flags that point at it. */
export function patchLinesOf(patch: string, flags: Flag[]): PatchLine[] {
  return patch.split(/^(?=diff --git )/m).flatMap((file) => {
    const lines = numberedLines(file);
    const paths = flags.length > 0 ? pathsOf(file) : [];
    for (const flag of flags.filter(({ path }) => paths.includes(path)))
      lineOf(flag, lines)?.flags.push(flag);
    return lines;
  });
}

function numberedLines(file: string): PatchLine[] {
  const shown = file.replace(/^(?:index .*\n)?--- .*\n\+\+\+ .*\n(?=@@)/m, '').replace(/\n$/, '');
  let next = 0;
  return shown.split('\n').map((text) => {
    const start = text.match(/^@@ -\S+ \+(\d+)/)?.[1];
    if (start) next = Math.max(1, Number(start));
    const kind = text.startsWith('diff --git ') ? 'file' : (KINDS[text.charAt(0)] ?? 'other');
    const number = next;
    if (next > 0 && (kind === 'added' || kind === 'kept')) next += 1;
    return { kind, text: text.replace(/\r$/, ''), number, flags: [] };
  });
}

/** Before and after. Only the header is parsed, since an imported patch may have any hunks. */
function pathsOf(file: string): string[] {
  const [header] = parsePatch(file.split(/^@@ /m, 1)[0] ?? '');
  return [header?.oldFileName, header?.newFileName].flatMap(
    (name) => name?.replace(/^[ab]\//, '') ?? [],
  );
}

/** The file's first line stands in for one that the patch does not show. */
function lineOf({ line }: Flag, lines: PatchLine[]): PatchLine | undefined {
  const there = lines.filter(({ number }) => number === line);
  return (
    FLAGGED_FIRST.flatMap((wanted) => there.filter(({ kind }) => kind === wanted))[0] ?? lines[0]
  );
}
