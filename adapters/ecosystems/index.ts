import type { Ecosystem, Setting } from './ecosystem.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import { node } from './node.ts';
import { python } from './python.ts';
import { rust } from './rust.ts';

export const ECOSYSTEMS: Ecosystem[] = [node, python, go, rust, java];

export function isDependencyFile(path: string): boolean {
  return ECOSYSTEMS.some((ecosystem) => ecosystem.dependencyFile.test(path));
}

/** Every ecosystem's variables at once: a repository may mix languages, and an unused variable costs nothing. */
export function toolEnvironment(setting: Setting): { env: Record<string, string>; bins: string[] } {
  const all = ECOSYSTEMS.map((ecosystem) => ecosystem.environment(setting));
  const variables = all.flatMap(({ env }) => Object.entries(env));
  return {
    env: { ...Object.fromEntries(variables), BAKEOFF_DEPS: setting.deps },
    bins: all.flatMap(({ bins }) => bins),
  };
}
