export type Variables = Record<string, string>;

/** A part of somebody's YAML or TOML file, which may hold anything. */
export type Table = Record<string, unknown>;

export function tableOf(value: unknown): Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
    ? (value as Table)
    : {};
}

export function listOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : [value].flat(3);
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** Variables are written as a map, or as a list of NAME=value. */
export function variablesOf(value: unknown): Variables {
  const listed = listOf(value).map((one) => textOf(one).match(/^(\w+)=(.*)/s));
  const mapped = Object.entries(tableOf(value));
  return Object.fromEntries([
    ...listed.flatMap((match) => (match ? [[match[1], match[2]]] : [])),
    ...mapped.map(([name, one]) => [name, textOf(tableOf(one).value ?? one)]),
  ]);
}

/** Fills in $NAME, ${NAME} and ${NAME:-default}. */
export function fillVariables(text: string, variables: Variables): string {
  return text.replace(
    /\$(?:(\w+)|\{(\w+)(?::?-([^}]*)|:?\?[^}]*)?\})/g,
    (_, bare?: string, braced?: string, fallback = '') =>
      variables[bare ?? braced ?? ''] || fallback,
  );
}

/** Every scalar is kept as text. A file that is not YAML is an empty table. */
export async function readYaml(text: string): Promise<Table> {
  const { parseDocument } = (await import('yaml')).default;
  const document = parseDocument(text, { schema: 'failsafe', merge: true, logLevel: 'silent' });
  try {
    return document.errors.length > 0 ? {} : tableOf(document.toJS());
  } catch {
    // An alias that leads nowhere, or to too much.
    return {};
  }
}
