import { parse, stringify } from 'smol-toml';
import type { TableFormat } from './settings.ts';

/** Undefined for a file that is not TOML, as a test's fixture may not be. */
export function readToml<Shape>(text: string | undefined): Shape | undefined {
  try {
    return text === undefined ? undefined : (parse(text) as Shape);
  } catch {
    return undefined;
  }
}

/** The same file with only some of its content. */
export function rewriteToml<Shape>(text: string, change: (content: Shape) => object): string {
  const content = readToml<Shape>(text);
  return content === undefined ? text : stringify(change(content));
}

export function only(table: object | undefined, wanted: RegExp): Record<string, unknown> {
  return Object.fromEntries(Object.entries(table ?? {}).filter(([key]) => wanted.test(key)));
}

/** A lockfile in which one package's version, which changes at each release, is always the same. */
export function withFixedVersion(lockfile: string, isOwn: (entry: string) => boolean): string {
  const entries = lockfile.split(/(?=^\[\[package\]\])/m);
  return entries
    .map((entry) => (isOwn(entry) ? entry.replace(/^version = ".*"/m, 'version = "0.0.0"') : entry))
    .join('');
}

export const TOML: TableFormat = { parse: readToml, stringify };
