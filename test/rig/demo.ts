import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './cli.ts';

/** Copies the demo project into a bench. Arming the copy runs each side once, not three times. */
export function addDemoProject(bench) {
  const folder = join(bench, 'projects/demo');
  cpSync(join(ROOT, 'projects/demo'), folder, { recursive: true });
  const manifest = join(folder, 'manifest.yaml');
  const text = readFileSync(manifest, 'utf8');
  writeFileSync(manifest, text.replace('  runner:', '  repeats: 1\n  runner:'));
}
