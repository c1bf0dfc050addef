import { posix } from 'node:path';
import { type Dependencies, findUp } from '../../adapters/ecosystems/ecosystem.ts';
import { parentsOf } from '../../adapters/folders.ts';
import { detectNode } from './detect-node.ts';
import type { Guess } from './guess.ts';

/** How a test file of this tree is run, if we can tell. `text` is the file's content. */
export function detect(tree: Dependencies, file: string, text = ''): Guess | undefined {
  if (file.endsWith('.py'))
    return runIn(nearest(tree, file, ['pyproject.toml', 'setup.py', 'setup.cfg']), 'pytest');
  if (file.endsWith('.go')) return runIn(nearest(tree, file, ['go.mod']), 'go');
  if (file.endsWith('.rs')) return runIn(outermost(tree, file, 'Cargo.toml'), 'cargo');
  if (/\.(java|kt)$/.test(file)) return runIn(outermost(tree, file, 'pom.xml'), 'maven');
  return /\.[cm]?[jt]sx?$/.test(file) ? detectNode(tree, file, text) : undefined;
}

function runIn(folder: string | undefined, runner: string): Guess | undefined {
  if (folder === undefined) return undefined;
  return { runner, cwd: folder === '.' ? undefined : folder };
}

/** The closest folder above `file` that has one of `names`, or else the root. */
function nearest(tree: Dependencies, file: string, names: string[]): string {
  return posix.dirname(findUp({ ...tree, cwd: posix.dirname(file) }, names) ?? '.');
}

function outermost(tree: Dependencies, file: string, name: string): string | undefined {
  return ['.', ...parentsOf(file)].find((folder) => tree.files.has(posix.join(folder, name)));
}
