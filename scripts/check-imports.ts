// Fails when an import runs against the layers' direction: bin → rules → {pipeline → cache, manifest, adapters}.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import glob from 'fast-glob';

const MAY_IMPORT: Record<string, string[]> = {
  bin: ['rules', 'pipeline', 'cache', 'manifest', 'adapters', 'package.json'],
  rules: ['pipeline', 'cache', 'manifest', 'adapters'],
  pipeline: ['cache'],
  cache: [],
  manifest: [],
  adapters: [],
};

const RELATIVE_IMPORT = /(?:from|import)\s*\(?\s*['"](\.[^'"]*)['"]/g;

function layerOf(path: string): string {
  return path.split('/')[0] ?? '';
}

function wrongImports(file: string): string[] {
  const layer = layerOf(file);
  const allowed = [layer, ...(MAY_IMPORT[layer] ?? [])];
  return [...readFileSync(file, 'utf8').matchAll(RELATIVE_IMPORT)]
    .map((match) => posix.join(posix.dirname(file), match[1] ?? ''))
    .filter((target) => !allowed.includes(layerOf(target)))
    .map(
      (target) =>
        `${file} imports ${target}, but ${layer}/ may import only from: ${allowed.join(', ')}`,
    );
}

const files = glob.sync(Object.keys(MAY_IMPORT).map((layer) => `${layer}/**/*.{ts,tsx}`));
const problems = files.flatMap(wrongImports);
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
