import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { GUEST_FOLDER } from '../../guest-folder.ts';
import { textFile, writeFiles } from '../../system/folders.ts';
import type { AgentJob } from '../agent.ts';

const PLUGIN = 'opencode-plugin.mjs';

/** Puts our plugin where opencode can load it, and gives its URL there. */
export function installPlugin({ host, inside }: AgentJob): string {
  const source = readFileSync(join(GUEST_FOLDER, PLUGIN), 'utf8');
  writeFiles(host.io, new Map([[PLUGIN, textFile(source)]]));
  // Before it loads any plugin, opencode downloads a library for plugins unless that seems to be
  // installed. Ours does not use it.
  const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
  const files = new Map([
    ['.config/opencode/package-lock.json', textFile(JSON.stringify(lock))],
    ['.config/opencode/node_modules/.keep', textFile('')],
  ]);
  writeFiles(host.home, files);
  return pathToFileURL(join(inside.io, PLUGIN)).href;
}
