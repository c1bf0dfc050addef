import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { GUEST_FOLDER } from '../../guest-folder.ts';
import { textFile, writeFiles } from '../../system/folders.ts';
import type { AgentJob } from '../agent.ts';

/** Puts our plugin for OpenCode 1 where it can be loaded, and gives its URL there. */
export function installPlugin1(job: AgentJob): string {
  // Before it loads any plugin, opencode downloads a library for plugins unless that seems to be
  // installed. Ours does not use it.
  const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
  const files = new Map([
    ['.config/opencode/package-lock.json', textFile(JSON.stringify(lock))],
    ['.config/opencode/node_modules/.keep', textFile('')],
  ]);
  writeFiles(job.host.home, files);
  return copyPlugin(job, 'opencode-plugin.mjs');
}

/** OpenCode 2 loads what it finds in this folder. */
export function installPlugin2(job: AgentJob): void {
  const url = copyPlugin(job, 'opencode2-plugin.mjs');
  const entry = textFile(`export { default } from ${JSON.stringify(url)};\n`);
  writeFiles(job.host.home, new Map([['.config/opencode/plugins/bakeoff.js', entry]]));
}

function copyPlugin({ host, inside }: AgentJob, plugin: string): string {
  for (const name of [plugin, 'served-model.mjs']) {
    const source = readFileSync(join(GUEST_FOLDER, name), 'utf8');
    writeFiles(host.io, new Map([[name, textFile(source)]]));
  }
  return pathToFileURL(join(inside.io, plugin)).href;
}
