import { USUAL_PORTS } from '../../manifest/types.ts';
import { listOf, type Table, tableOf } from '../text/values.ts';
import { compareVersions } from '../toolchains/versions.ts';

const OTHER_SYSTEM = /windows|macos|darwin/i;

/**
 * One combination of a job's matrix: for Linux, and with the newest versions. Where it offers several databases, that is
 * the first server among them, since an application is not deployed on SQLite.
 */
export function chooseCombination(matrix: unknown): Table {
  const { include, exclude: _, ...axes } = tableOf(matrix);
  const added = listOf(include).map(tableOf);
  if (Object.keys(axes).length === 0) return chooseAmong(added) ?? {};
  const chosen = Object.fromEntries(
    Object.entries(axes).map(([key, values]) => [key, chooseAmong(listOf(values))]),
  );
  const fits = (entry: Table): boolean =>
    Object.keys(chosen).every((key) => !(key in entry) || entry[key] === chosen[key]);
  const first = Object.assign({}, chosen, ...added.filter(fits));
  return chooseAmong([first, ...added.filter((entry) => !fits(entry))]);
}

/** Whether a service is there only for other combinations, as MariaDB is when PostgreSQL was chosen. */
export function isForOthers(image: string, matrix: unknown, chosen: unknown): boolean {
  const name = image.replace(/^.*\/|:.*/g, '');
  const names = (value: unknown): boolean => wordsOf(value).some((word) => word.startsWith(name));
  return names(matrix) && !names(chosen);
}

export function isForLinux(value: unknown): boolean {
  return !OTHER_SYSTEM.test(JSON.stringify(value ?? ''));
}

function chooseAmong<Value>(values: Value[]): Value | undefined {
  const possible = values.filter(isForLinux);
  const withServer = Object.keys(USUAL_PORTS).flatMap((server) =>
    possible.filter((value) => wordsOf(value).some((word) => word.startsWith(server))),
  );
  const versions = possible.filter((value) => typeof value === 'string' && /^[\d.]+$/.test(value));
  const [newest] = versions.sort((left, right) => compareVersions(String(right), String(left)));
  return withServer[0] ?? newest ?? possible[0] ?? values[0];
}

function wordsOf(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(wordsOf);
}
