import { isDeepStrictEqual } from 'node:util';

/** A file that says how tests run, among other things. */
export interface SettingsFile {
  file: RegExp;
  /** An attempt may change the rest of it even where the real fix did not. */
  isAlwaysEditable?: boolean;
  /**
   * `text` with the test settings of `donor`: the same text if they agree, and undefined if it cannot be made so.
   */
  withSettingsOf(text: string, donor: string): Promise<string | undefined>;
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
    const [own, wanted] = [format.parse(text), format.parse(donor)];
    if (!own || !wanted) return undefined;
    const merged = mergeTables(own, wanted, keys);
    return JSON.stringify(merged) === JSON.stringify(own) ? text : format.stringify(merged);
  };
}

/** For a format that is only compared: a file whose settings differ is not used. */
export function settingsByComparing(
  read: (text: string) => Promise<unknown>,
): SettingsFile['withSettingsOf'] {
  return async (text, donor) =>
    isDeepStrictEqual(await read(text), await read(donor)) ? text : undefined;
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
