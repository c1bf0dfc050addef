import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';

const IN_KEG = /^(?<prefix>.*)\/Cellar\/(?<name>[^/]+)\/(?<version>[^/]+)/;
/** Every binary that Homebrew builds for Linux is loaded through these. */
const LOADER = ['lib/ld.so', 'etc/ld.so.cache'];
/** Of a package's folder in etc/, which may hold private keys too. */
const PUBLIC_SETTINGS = ['cert.pem', 'openssl.cnf'];

/** One version of a package that Homebrew installed. */
export interface Keg {
  prefix: string;
  /** The keg, those that it needs to run, and the paths by which they are loaded. */
  folders: string[];
}

interface Receipt {
  /** The indirect ones too. */
  runtime_dependencies?: { full_name: string }[] | null;
}

/** The keg that a real path lies in, if any. */
export function findKeg(path: string): Keg | undefined {
  const { prefix, name, version } = path.match(IN_KEG)?.groups ?? {};
  if (!prefix || !name || !version) return undefined;
  const keg = join(prefix, 'Cellar', name, version);
  const dependencies = readDependencies(keg);
  if (!dependencies) return undefined;

  const names = [name, ...dependencies];
  const existing = (paths: string[]): string[] =>
    paths.map((one) => join(prefix, one)).filter((one) => existsSync(one));
  const links = existing(names.map((one) => `opt/${one}`));
  const kegs = [keg, ...links.map((link) => realpathSync(link))];
  const settings = names.flatMap((one) => PUBLIC_SETTINGS.map((file) => `etc/${one}/${file}`));
  const folders = [...kegs, ...links, ...existing([...LOADER, ...settings])];
  return { prefix, folders: [...new Set(folders)] };
}

/** Undefined for a folder with no receipt of Homebrew's. */
function readDependencies(keg: string): string[] | undefined {
  try {
    const receipt: Receipt = JSON.parse(readFileSync(join(keg, 'INSTALL_RECEIPT.json'), 'utf8'));
    return (receipt.runtime_dependencies ?? []).map(({ full_name }) => basename(full_name));
  } catch {
    return undefined;
  }
}
