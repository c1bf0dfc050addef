// What tells an agent's own source from what its tools generated.

export const SOURCE_FILE =
  /\.([cm]?[jt]sx?|vue|svelte|pyi?|pyx|go|rs|java|kt|scala|rb|php|cs|swift|c|cc|cpp|h|hpp|sh)$/;

/** Source that imports by bare names, where other source has a path in quotes. */
export const IMPORTS_BY_NAME = /\.(pyi?|rs|java|kt|scala|php|cs)$/;

/** A file that is imported by the name of its folder. */
export const IMPORTED_AS_FOLDER = /\/(index\.\w+|__init__\.py|mod\.rs|[^/]+\.go)$/;

/** The sources that a file may have been compiled from, in the same folder. */
export function sourcesOf(path: string): string[] {
  const stem = path.match(/^(.*)\.([cm]?js|d\.ts)$/)?.[1];
  return stem ? ['ts', 'tsx', 'mts', 'cts'].map((extension) => `${stem}.${extension}`) : [];
}
