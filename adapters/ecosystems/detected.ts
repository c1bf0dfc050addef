/** Test settings, as the manifest spells them. */
export type DetectedSettings = {
  runner: string;
  cwd?: string;
  runner_args?: string;
  build?: string;
  env?: Record<string, string>;
  install?: string;
  services?: DetectedService[];
};

export type DetectedService =
  | string
  | { name: string; version?: string; port?: number; host?: string; env?: Record<string, string> };

export function runIn(folder: string | undefined, runner: string): DetectedSettings | undefined {
  if (folder === undefined) return undefined;
  return { runner, cwd: folder === '.' ? undefined : folder };
}

/** How an ecosystem with several runners tells which one a project uses. By default, by its name. */
export interface KnownRunner {
  name: string;
  /** Matches a test that imports it. */
  importedAs?: RegExp;
}

export function isImported({ name, importedAs }: KnownRunner, test: string): boolean {
  return importedAs?.test(test) ?? test.includes(`from '${name}'`);
}
