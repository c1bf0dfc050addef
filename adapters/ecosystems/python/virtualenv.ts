import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { listFolder, readText, writeAtomic } from '../../../cache/files.ts';
import { escapeRegExp } from '../../text/regexp.ts';

const POINTS_AT_SOURCE = /\.pth$|^__editable__.*\.py$/;

/** A virtualenv names its Python by a path, which differs where the layer was made in another bench. */
export function relinkVirtualenv(layers: string[], deps: string, tools: string[]): void {
  const bin = tools
    .map((home) => join(home, 'bin'))
    .find((one) => existsSync(join(one, 'python3')));
  if (!bin) return;
  const settings = layers.flatMap((layer) => readText(join(layer, 'venv/pyvenv.cfg')) ?? []).at(-1);
  const home = settings?.match(/^home = (.*)/m)?.[1];
  if (!settings || !home || home === bin) return;
  mkdirSync(join(deps, 'venv/bin'), { recursive: true });
  writeAtomic(join(deps, 'venv/pyvenv.cfg'), settings.split(home).join(bin));
  for (const link of ['python', 'python3'].map((name) => join(deps, 'venv/bin', name))) {
    rmSync(link, { force: true });
    symlinkSync(join(bin, 'python3'), link);
  }
}

/**
 * A virtualenv's scripts name its own absolute path. Rewrites those in `folder` for a new place.
 */
export function relocateVirtualenvs(folder: string, from: string, to: string): void {
  const names = readdirSync(folder).filter((name) => existsSync(join(folder, name, 'pyvenv.cfg')));
  for (const name of names) {
    rewriteScripts(join(folder, name, 'bin'), join(from, name), join(to, name));
    for (const release of listFolder(join(folder, name, 'lib')))
      relocateEditables(join(folder, name, 'lib', release, 'site-packages'), from, to);
  }
}

/** An editable package is a path into the workspace, which lies beside the other places. */
function relocateEditables(packages: string, from: string, to: string): void {
  const [before, after] = [join(from, '../workspace'), join(to, '../workspace')];
  const start = new RegExp(`(?<=^|['"])${escapeRegExp(before)}\\b`, 'gm');
  for (const name of listFolder(packages).filter((one) => POINTS_AT_SOURCE.test(one))) {
    const text = readText(join(packages, name)) ?? '';
    const moved = text.replace(start, () => after);
    if (moved !== text) writeAtomic(join(packages, name), moved);
  }
}

function rewriteScripts(folder: string, from: string, to: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const content = entry.isFile() ? readFileSync(path) : Buffer.alloc(0);
    if (content.includes(from) && !content.includes(0))
      writeFileSync(path, content.toString().replaceAll(from, to));
  }
}
