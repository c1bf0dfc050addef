/** By section and key, the lines of each value, less comments. */
export type Ini = Record<string, Record<string, string[] | undefined> | undefined>;

/** Reads a file as Python's configparser does: an indented line goes on with the value above it. */
export function readIni(text: string): Ini {
  const sections = new Map<string, Record<string, string[]>>();
  let section: Record<string, string[]> = {};
  let value: string[] = [];
  for (const written of text.split(/\r?\n/)) {
    const line = written.replace(/(^|\s)#.*|^\s*;.*/, '').trimEnd();
    const title = line.match(/^\[(.+)\]$/)?.[1];
    const [, key, first = line] = line.match(/^([^\s=:][^=:]*?)\s*[=:](.*)/) ?? [];
    if (title) {
      [section, value] = [{}, []];
      sections.set(title, section);
      continue;
    }
    if (key) {
      value = [];
      section[key] = value;
    }
    if (first.trim()) value.push(first.trim());
  }
  return Object.fromEntries(sections);
}
