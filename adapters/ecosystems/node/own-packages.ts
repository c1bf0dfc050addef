import { posix } from 'node:path';
import { quote } from '../../text/shell.ts';
import type { Dependencies } from '../dependencies.ts';
import { findMembers, type PackageJson, packagesOf } from './package-json.ts';

export const LIFECYCLE_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepublish', 'prepare'];
export const LOCAL_VERSION = /^(file:|portal:|(?=\.{0,2}\/))/;

/** Puts an npm on PATH that skips "npm ci", which would delete the packages and fetch them again. */
export const SKIP_CLEAN_INSTALL = `if real_npm=$(command -v npm); then
  mkdir -p "$TMPDIR/stand-ins" && PATH="$TMPDIR/stand-ins:$PATH"
  printf '#!/bin/sh\\n[ "$1" = ci ] || exec "%s" "$@"\\n' "$real_npm" > "$TMPDIR/stand-ins/npm"
  chmod +x "$TMPDIR/stand-ins/npm"
fi`;

interface OwnPackage {
  folder: string;
  json: PackageJson;
}

/** One own package's use of another, under `name`. */
interface Link {
  name: string;
  target: OwnPackage;
  /** Whether a package manager may have copied it, where it links to others. */
  mayBeCopy: boolean;
}

/**
 * For each of the project's packages: its install scripts, and then a fresh copy for its users. If
 * the install ran no scripts, only those run that another package may need.
 */
export async function ownBuildSteps(tree: Dependencies, hadSource: boolean): Promise<string[]> {
  const all = packagesOf(tree).map(({ path, json }) => ({ folder: posix.dirname(path), json }));
  const [root = tree.cwd, ...folders] = await findMembers(tree);
  const members = all.filter(({ folder }) => folders.includes(folder));
  const linksFrom = (one: OwnPackage): Link[] => linksOf(one, all, members);
  const starts = [...members, ...all.filter(({ folder }) => folder === root)];
  const ordered = usedFirst(starts, linksFrom);
  const links = ordered.flatMap(linksFrom);
  const fromCwd = (folder: string): string => quote(posix.relative(tree.cwd, folder) || '.');

  return ordered.flatMap((one) => {
    const uses = links.filter(({ target }) => target === one);
    const isNeeded = hadSource || uses.length > 0 || (one.folder === root && links.length > 0);
    const scripts = LIFECYCLE_SCRIPTS.filter((name) => isNeeded && one.json.scripts?.[name]);
    const copies = new Set(uses.filter(({ mayBeCopy }) => mayBeCopy).map(({ name }) => name));
    return [
      ...scripts.map((name) => `cd ${fromCwd(one.folder)} && npm run ${name}`),
      ...[...copies].map((name) => copyStep(name, fromCwd(one.folder), fromCwd('.'))),
    ];
  });
}

/** These packages and all that they use, each after those that it uses. */
function usedFirst(starts: OwnPackage[], linksFrom: (one: OwnPackage) => Link[]): OwnPackage[] {
  const seen = new Set<OwnPackage>();
  const visit = (one: OwnPackage): OwnPackage[] => {
    if (seen.has(one)) return [];
    seen.add(one);
    return [...linksFrom(one).flatMap(({ target }) => visit(target)), one];
  };
  return starts.flatMap(visit);
}

function linksOf({ folder, json }: OwnPackage, all: OwnPackage[], members: OwnPackage[]): Link[] {
  const wanted = { ...json.peerDependencies, ...json.dependencies, ...json.devDependencies };
  return Object.entries(wanted).flatMap(([name, version]) => {
    const isLocal = LOCAL_VERSION.test(version);
    const path =
      isLocal && posix.join(folder, version.replace(LOCAL_VERSION, '')).replace(/\/$/, '');
    const target = isLocal
      ? all.find((one) => one.folder === path)
      : members.find((one) => one.json.name === name);
    const mayBeCopy = isLocal || json.dependenciesMeta?.[name]?.injected === true;
    return target ? { name, target, mayBeCopy } : [];
  });
}

/** A link is no folder to `find`, so only copies are replaced. Each keeps its own dependencies. */
function copyStep(name: string, folder: string, top: string): string {
  return `find ${top} -type d -path ${quote(`*/node_modules/${name}`)} -prune | while read -r copy; do
  find "$copy" -mindepth 1 -maxdepth 1 ! -name node_modules -exec rm -rf {} +
  tar -C ${folder} --exclude=node_modules --exclude=.git -cf - . | tar -C "$copy" -xf -
done`;
}
