import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { rebuildHistory } from '../../adapters/git/history.ts';
import { askCheckout, isUrl } from '../../adapters/git/mirror.ts';
import { quickHash } from '../../cache/digest.ts';
import { readText, writeAtomic } from '../../cache/files.ts';
import { withLock } from '../../cache/lock.ts';
import { InputError } from '../../manifest/input-error.ts';
import { type Bench, shownPath } from './bench.ts';
import { memoize } from './maps.ts';
import type { Project } from './project.ts';

/** Where a project's history is read from: a URL, or the top of a checkout. */
export const findSource = memoize(async (project: Project): Promise<string> => {
  const base = namedCheckout(project);
  if (base?.endsWith('.mbox') && existsSync(base)) return rebuilt(project, base);
  if (base) return checkoutAt(project, base);
  if (!project.localOnly) return project.repo;
  const variables = project.repoEnvs.join(' or ');
  throw new InputError(
    `${project.id} is local_only, so it needs a checkout. Pass --repo-dir, or set ${variables}.`,
  );
});

/** The folder that the operator or the manifest names, or that `init` was given, if any. */
export function namedCheckout(project: Project): string | undefined {
  const variables = project.localOnly || project.repoSubdir ? project.repoEnvs : [];
  const fromVariable = variables.map((name) => process.env[name]).find(Boolean);
  const fromManifest = isUrl(project.repo)
    ? readRememberedCheckout(project.bench, project.repo)
    : besideManifest(project, project.repo);
  return project.repoDir ?? (fromVariable ? resolve(fromVariable) : fromManifest);
}

/** From now on this machine reads `url` from the checkout, for as long as that exists. */
export function rememberCheckout(bench: Bench, url: string, checkout: string): void {
  writeAtomic(checkoutNotePath(bench, url), checkout);
}

function readRememberedCheckout(bench: Bench, url: string): string | undefined {
  const checkout = readText(checkoutNotePath(bench, url));
  return checkout && existsSync(checkout) ? checkout : undefined;
}

function checkoutNotePath(bench: Bench, url: string): string {
  return join(bench.root, '.artifacts/checkouts', quickHash(url));
}

export function besideManifest(project: Project, path: string): string {
  return resolve(dirname(project.manifestPath), path.replace(/^~(?=\/|$)/, homedir()));
}

/** A history kept as text, as the shipped projects' are. */
async function rebuilt(project: Project, file: string): Promise<string> {
  const mails = readFileSync(file, 'utf8');
  const folder = join(project.bench.cache, 'histories', quickHash(mails));
  await withLock(`${folder}.lock`, async () => existsSync(folder) || rebuildHistory(mails, folder));
  return folder;
}

async function checkoutAt(project: Project, base: string): Promise<string> {
  const manifest = shownPath(project.bench, project.manifestPath);
  const remedy = `Correct project.repo in ${manifest}, or pass --repo-dir.`;
  if (!existsSync(base)) throw new InputError(`The repository ${base} does not exist. ${remedy}`);
  const inner = project.repoSubdir && join(base, project.repoSubdir);
  if (inner && existsSync(join(inner, '.git'))) return inner;
  if (
    inner &&
    (await askCheckout(base, ['ls-files', '--stage', '--', inner]))?.startsWith('160000')
  ) {
    const command = `git submodule update --init ${project.repoSubdir}`;
    throw new InputError(`The submodule ${inner} is not checked out. Run "${command}" in ${base}.`);
  }
  const top = await askCheckout(base, ['rev-parse', '--show-toplevel']);
  const checkout = top ?? (await askCheckout(base, ['rev-parse', '--absolute-git-dir']));
  if (!checkout)
    throw new InputError(
      `${base} is not a git repository, or git does not trust its owner. ${remedy}`,
    );
  return checkout;
}
