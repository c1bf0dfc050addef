// Gathers the licences of the code that the build puts in dist/.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface PackageJson {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

const PACKAGE_FOLDER = /^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+/;
const LICENSE_FILE = /^(licen[sc]e|copying)/i;
const NOTICE_FILE = /^notice/i;
const SEPARATOR = `\n\n${'-'.repeat(80)}\n\n`;

const OWN_LICENSE = readFileSync(new URL('../LICENSE', import.meta.url), 'utf8').trim();
const MIT_TERMS = OWN_LICENSE.slice(OWN_LICENSE.indexOf('Permission is hereby granted'));

/**
 * Returns bakeoff's licence, that of each package that one of the files belongs to, and an MIT licence for each
 * of `mitHolders`, which maps a project to its copyright holder. Throws if a package has no licence.
 */
export function readLicenses(files: string[], mitHolders: Record<string, string> = {}): string {
  const folders = new Set(files.flatMap((file) => file.match(PACKAGE_FOLDER)?.[0] ?? []));
  const packages = new Set([...folders].map(readPackageLicense));
  const others = Object.entries(mitHolders).map(
    ([name, holder]) => `${name}\n\nMIT License\n\nCopyright (c) ${holder}\n\n${MIT_TERMS}`,
  );
  const sections = [`bakeoff\n\n${OWN_LICENSE}`, ...[...packages, ...others].sort()];
  return `${sections.join(SEPARATOR)}\n`;
}

function readPackageLicense(folder: string): string {
  const about: PackageJson = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const shipped = readMatchingFiles(folder, LICENSE_FILE);
  const licenses = shipped.length > 0 ? shipped : [declaredLicenseOf(about)];
  const notices = readMatchingFiles(folder, NOTICE_FILE);
  return [`${about.name} ${about.version}`, ...licenses, ...notices].join('\n\n');
}

function readMatchingFiles(folder: string, pattern: RegExp): string[] {
  return readdirSync(folder)
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => readFileSync(join(folder, name), 'utf8').trim())
    .filter((text) => text !== '');
}

/** A few packages name their licence and author in package.json, and ship no text. */
function declaredLicenseOf({ name, license, author }: PackageJson): string {
  const authorName = typeof author === 'string' ? author : author?.name;
  if (license !== 'MIT' || !authorName) {
    throw new Error(
      `${name} would be bundled, but it has no licence file, and its package.json does not name both ` +
        'the MIT licence and an author. Use a release that has a licence, or another package.',
    );
  }
  return `By ${authorName}, under the MIT License.\n\n${MIT_TERMS}`;
}
