import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { findKeg } from '../../toolchains/homebrew.ts';
import { findProgram } from '../../toolchains/toolchains.ts';

export interface ProgramInstallation {
  /** The real path of the file to run. */
  path: string;
  /** The files and folders that it needs, itself among them. */
  folders: string[];
}

const MANIFEST = 'codex-package.json';
const BESIDE_BINARY = ['codex-code-mode-host', 'codex-resources'];
const BESIDE_MANIFEST = [MANIFEST, 'codex-path', 'codex-resources'];

const IN_PACKAGE = /^(?<root>.*?)\/node_modules\/(?<name>(@[^/]+\/)?[^/]+)/;

const LARGEST_SCRIPT = 64 * 1024;
const SHELL = /^#!.*\b(ba|da)?sh\b/;
/** As in `exec node "$basedir/global/cli.js" "$@"`, or `"$basedir_abs"/'../cli' "$@"`. */
const FROM_OWN_FOLDER = /"\$basedir\w*"?\/'?([^"'\n]+)["'] +"\$@"/;
const BY_FULL_PATH = /\bexec +["']?(\/[^"'\n]+?)["']? +"\$@"/;

/**
 * What a program needs, however it was installed. A folder counts only if a package manager owns
 * all of it: the one that a program lies in may be the user's home, or hold a login.
 */
export function findInstallation(program: string): ProgramInstallation {
  const real = realpathSync(program);
  const path = findPiRelease(real) ?? findShimTarget(real) ?? real;
  const wrapped = findWrappedProgram(path);
  const files = wrapped ? [path, wrapped] : [path];
  const folders = files.flatMap((file) => findFolders(basename(program), file));
  return { path, folders: [...new Set(folders)] };
}

function findFolders(name: string, path: string): string[] {
  const parts = name === 'codex' ? findCodexParts(path) : [];
  return findKeg(path)?.folders ?? findPackageFolders(path) ?? [path, ...parts];
}

/** What Codex's own installer unpacks with this binary, which lies in the package's bin/. */
function findCodexParts(binary: string): string[] {
  const bin = dirname(binary);
  const root = dirname(bin);
  const packaged = existsSync(join(root, MANIFEST)) ? BESIDE_MANIFEST : [];
  const parts = [
    ...BESIDE_BINARY.map((name) => join(bin, name)),
    ...packaged.map((name) => join(root, name)),
  ];
  return parts.filter((path) => existsSync(path));
}

/** The real path of what the launcher from Pi's own installer starts. Pi's logins lie beside both. */
function findPiRelease(launcher: string): string | undefined {
  const install = join(launcher, '../../install');
  const current = join(install, 'current-version');
  if (basename(launcher) !== 'pi' || !existsSync(current)) return undefined;
  const release = join(install, 'releases', readFileSync(current, 'utf8').trim());
  const target = findProgram(join(release, 'node_modules/.bin/pi'));
  return target && realpathSync(target);
}

/** The folders with the code of the npm package that a file belongs to, if it belongs to one. */
function findPackageFolders(path: string): string[] | undefined {
  const own = packageFolderOf(path);
  if (!own) return undefined;
  // pnpm gives each package a node_modules of its own, in which its dependencies are links.
  const folders = new Set([own]);
  for (const folder of folders) {
    const linked = basename(folder) === 'node_modules' ? listLinkedPackages(folder) : [];
    for (const other of linked.flatMap((target) => packageFolderOf(target) ?? []))
      folders.add(other);
  }
  return [...folders];
}

function packageFolderOf(path: string): string | undefined {
  const { root, name } = path.match(IN_PACKAGE)?.groups ?? {};
  if (root === undefined) return undefined;
  const modules = `${root}/node_modules`;
  // A global package keeps its dependencies inside itself, and needs none of its neighbours.
  return basename(root) === 'lib' ? `${modules}/${name}` : modules;
}

/** The real paths of the links in a node_modules, or in one of its scopes. */
function listLinkedPackages(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) return existsSync(path) ? [realpathSync(path)] : [];
    return entry.isDirectory() && entry.name.startsWith('@') ? listLinkedPackages(path) : [];
  });
}

/**
 * The real path of what a package manager's shim starts. The shim finds that from `$0` and through
 * links, which a sandbox does not have.
 */
function findShimTarget(path: string): string | undefined {
  const written = readShellScript(path).match(FROM_OWN_FOLDER)?.[1];
  const target = written && findProgram(resolve(dirname(path), written));
  return target && realpathSync(target);
}

/** The real path of the program that a script passes its arguments to, by its full path. */
function findWrappedProgram(path: string): string | undefined {
  const written = readShellScript(path).match(BY_FULL_PATH)?.[1];
  const target = written && findProgram(written);
  return target && realpathSync(target);
}

/** Empty for any other file. */
function readShellScript(path: string): string {
  try {
    const text = statSync(path).size <= LARGEST_SCRIPT ? readFileSync(path, 'utf8') : '';
    return SHELL.test(text) ? text : '';
  } catch {
    return '';
  }
}
