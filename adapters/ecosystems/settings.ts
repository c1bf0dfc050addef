import { replaceSpans, type Token } from '../syntax/syntax.ts';

/** A file that says how tests run, among other things. */
export interface SettingsFile {
  file: RegExp;
  /**
   * `text` with the test settings of `donor`: the same text if they agree, and undefined if it cannot be made so.
   */
  withSettingsOf(text: string, donor: string): Promise<string | undefined>;
  /** For a file that may list source files for the tests: `text` with those that `own` lists. */
  withSourcesOf?(text: string, own: string, changes: SourceChanges): string;
}

/** The source files that a tree adds, and those of the baseline or the real fix that it lacks. */
export interface SourceChanges {
  added: string[];
  missing: string[];
}

type Table = Record<string, unknown>;

export interface TableFormat {
  parse(text: string): Table | undefined;
  stringify(table: Table): string;
}

/** The keys that are settings. `true` takes a whole value, and a function picks keys of a table. */
export interface Keys {
  [key: string]: true | Keys | ((key: string, donorValue: unknown) => boolean);
}

/** For a format of nested tables. */
export function settingsByKey(format: TableFormat, keys: Keys): SettingsFile['withSettingsOf'] {
  return async (text, donor) => {
    const [own, wanted] = [format.parse(text), donor === '' ? {} : format.parse(donor)];
    if (!own || !wanted) return undefined;
    const merged = mergeTables(own, wanted, keys);
    return JSON.stringify(merged) === JSON.stringify(own) ? text : format.stringify(merged);
  };
}

/** A stretch of a file that holds one test setting, or several. */
export interface Setting extends Token {
  key: string;
}

/**
 * For a format that is edited as text. A setting that the donor lacks is cut out. One that the
 * text lacks has no place to go.
 */
export function settingsBySpan(
  find: (text: string) => Promise<Setting[]>,
): SettingsFile['withSettingsOf'] {
  const squeezed = (text: string): string => text.replace(/\s+/g, '');
  return async (text, donor) => {
    const wanted = await find(donor);
    const replacements = (await find(text)).flatMap((own) => {
      const index = wanted.findIndex(({ key }) => key === own.key);
      const replacement = index < 0 ? '' : (wanted.splice(index, 1)[0]?.text ?? '');
      return squeezed(replacement) === squeezed(own.text) ? [] : { ...own, text: replacement };
    });
    return wanted.length > 0 ? undefined : replaceSpans(text, replacements);
  };
}

/** The first group of `pattern` that matches is a setting's key. */
export function settingsByPattern(pattern: RegExp): SettingsFile['withSettingsOf'] {
  return settingsBySpan(async (text) =>
    [...text.matchAll(pattern)].map(({ 0: whole, index: start, ...groups }) => ({
      start,
      end: start + whole.length,
      text: whole,
      key: groups[1] ?? groups[2] ?? '',
    })),
  );
}

function mergeTables(own: Table, donor: Table, keys: Keys): Table {
  const merged = { ...own };
  for (const [key, inner] of Object.entries(keys)) {
    if (own[key] === undefined && donor[key] === undefined) continue;
    if (inner === true) {
      merged[key] = donor[key];
      continue;
    }
    const table = mergeInner(tableOf(own[key]), tableOf(donor[key]), inner);
    if (own[key] !== undefined || JSON.stringify(table) !== '{}') merged[key] = table;
  }
  return merged;
}

function mergeInner(own: Table, donor: Table, inner: Exclude<Keys[string], true>): Table {
  if (typeof inner !== 'function') return mergeTables(own, donor, inner);
  const chosen = Object.keys({ ...own, ...donor }).filter((key) => inner(key, donor[key]));
  return mergeTables(own, donor, Object.fromEntries(chosen.map((key) => [key, true])));
}

function tableOf(value: unknown): Table {
  return typeof value === 'object' && value !== null ? (value as Table) : {};
}
