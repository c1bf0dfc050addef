import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { AgentSettings } from '../agent.ts';

export const STORY = 'stories/bench-bugfix/app.yaml';

export interface Profile {
  backend?: string;
  env?: Record<string, string>;
}

/** Kitsoki's checkout: the one that the candidate names, or the one that holds its file. */
export function findKitsokiRoot({ folder, kitsokiRoot }: AgentSettings): string | undefined {
  let place = resolve(folder, kitsokiRoot ?? '.');
  while (!existsSync(join(place, STORY)) && !kitsokiRoot && place !== '/') place = dirname(place);
  return existsSync(join(place, STORY)) ? place : undefined;
}

/** The local file wins. */
export async function readProfile(root: string, name = ''): Promise<Profile | undefined> {
  const { default: yaml } = await import('yaml');
  const files = ['.kitsoki.local.yaml', '.kitsoki.yaml']
    .map((file) => join(root, file))
    .filter(existsSync);
  const configs = files.map(
    (file) =>
      yaml.parse(readFileSync(file, 'utf8')) as {
        harness_profiles?: Record<string, Profile>;
      } | null,
  );
  return configs.map((config) => config?.harness_profiles?.[name]).find(Boolean);
}
