import { posix } from 'node:path';
import { quote } from '../../text/shell.ts';
import { type Dependencies, findUp, type ReadTexts } from '../ecosystem.ts';

const OWN_CODE = /^(?!(.*\/)?(vendor|Godeps|testdata)\/).*\.go$/;
const IMPORT = /^\s*(?:import\s+)?(?:[\w.]+\s+)?"([\w-]+\.[^"\s]+)"\s*(?:\/\/.*)?$/gm;
const MAJOR_VERSION = /[/.]v\d+$/;

/**
 * Go from before modules becomes a module with the path by which its code imports itself. Under
 * any other, those imports would fetch a published release, which may hold the fix.
 */
export async function legacyInstall(
  tree: Dependencies,
  head: Dependencies,
  read: ReadTexts,
): Promise<string | undefined> {
  if (findUp(tree, ['go.mod'])) return undefined;
  const code = await read(tree.paths.filter((path) => OWN_CODE.test(path)));
  const today = head.files.get('go.mod')?.match(/^module (\S+)/m)?.[1] ?? topPackageOf(code);
  const path = findOwnPath([...code.values()], nameOf(today)) ?? today;
  return `go mod init ${quote(path)} && go mod tidy`;
}

function topPackageOf(code: Map<string, string>): string {
  const atTop = [...code].filter(([path]) => !path.includes('/') && !path.endsWith('_test.go'));
  return atTop[0]?.[1].match(/^package (\w+)/m)?.[1] ?? 'project';
}

function nameOf(modulePath: string): string {
  return posix.basename(modulePath.replace(MAJOR_VERSION, ''));
}

/** The commonest start of an import that ends in the project's name. */
function findOwnPath(texts: string[], name: string): string | undefined {
  const imports = texts.flatMap((text) => [...text.matchAll(IMPORT)].map(([, path = '']) => path));
  const paths = imports.flatMap((imported) => upToName(imported, name) ?? []);
  const count = (path: string): number => paths.filter((one) => one === path).length;
  return [...new Set(paths)].sort((left, right) => count(right) - count(left))[0];
}

/** A host and an owner come before the name, and the owner may have that name too. */
function upToName(imported: string, name: string): string | undefined {
  const parts = imported.split('/').slice(0, 3);
  const index = parts.findLastIndex((part) => nameOf(part) === name);
  return index > 0 ? parts.slice(0, index + 1).join('/') : undefined;
}
