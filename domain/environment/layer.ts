import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Rebuild } from '../../adapters/ecosystems/ecosystem.ts';
import { parentsOf } from '../../adapters/system/folders.ts';

/** Read-only files that workspaces lay under the snapshot. */
export interface Layer {
  /** The digest of the key that made it. */
  key: string;
  /** False if there was nothing to make. */
  filled: boolean;
  failure?: string;
  /** What must be built again before tests run on it. */
  rebuild?: Rebuild;
}

export function layerPath(cache: string, layer: Layer): string {
  return join(cache, 'layers', layer.key.slice(0, 16));
}

export function layerPaths(cache: string, layers: Layer[]): string[] {
  return layers.filter((layer) => layer.filled).map((layer) => layerPath(cache, layer));
}

/** Those of `paths` that the layer has. Each starts with "workspace/" or "deps/". */
export function heldBy(cache: string, layer: Layer, paths: string[]): string[] {
  return paths.filter((path) => existsSync(join(layerPath(cache, layer), path)));
}

/** The outermost paths that a layer adds to a tree, such as "node_modules". */
export function listLayerRoots(layer: string, tracked: string[]): string[] {
  const folders = new Set(tracked.flatMap(parentsOf));
  const files = new Set(tracked);
  const below = (folder: string): string[] =>
    readdirSync(join(layer, 'workspace', folder), { withFileTypes: true }).flatMap((entry) => {
      const path = folder + entry.name;
      if (entry.isDirectory() && folders.has(path)) return below(`${path}/`);
      return files.has(path) || folders.has(path) ? [] : [path];
    });
  return existsSync(join(layer, 'workspace')) ? below('') : [];
}
