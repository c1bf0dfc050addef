import satisfies from 'semver/functions/satisfies.js';
import type { Dependencies } from '../../adapters/ecosystems/ecosystem.ts';
import { nearestPackage } from '../../adapters/ecosystems/package-json.ts';
import type { Bench } from '../bench/bench.ts';
import { toolVersion } from '../install/install.ts';

/** On a Node that is too old, every commit fails for a reason that names something else. */
export async function nodeWarnings(bench: Bench, tree: Dependencies): Promise<string[]> {
  const wanted = nearestPackage(tree)?.engines?.node;
  if (typeof wanted !== 'string') return [];
  const found = await toolVersion(bench, 'node');
  if (satisfies(found, wanted)) return [];
  return [
    `package.json asks for Node ${wanted}, and PATH has ${found}. Put that Node first on PATH before you mine.`,
  ];
}
