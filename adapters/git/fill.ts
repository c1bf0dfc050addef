import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isAttributesFile } from './attributes.ts';
import { fields, tryGit } from './git.ts';
import { askCheckout, isUrl, type Mirror } from './mirror.ts';
import { removal, SUBMODULE_MODE, type TreeEntry } from './repository.ts';

const LFS_POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:([0-9a-f]{64})\n/;

export interface Filling {
  mirror: Mirror;
  /** Where the repository came from: a checkout has its submodules and LFS files at hand. */
  source(): Promise<string>;
  isLeftOut(path: string): boolean;
}

/**
 * A commit's tree with the real content in place of each submodule and LFS pointer. Refuses by name
 * what it lacks.
 */
export async function filledTree(commit: string, filling: Filling): Promise<string> {
  const { mirror } = filling;
  const entries = await mirror.list(commit);
  const replacements: TreeEntry[] = [];
  for (const submodule of entries.filter((entry) => entry.mode === SUBMODULE_MODE)) {
    replacements.push(removal(submodule.path, commit));
    if (!filling.isLeftOut(submodule.path))
      replacements.push(...(await submoduleFiles(commit, submodule, filling)));
  }
  for (const { entry, oid } of await lfsPointers(commit, entries, filling)) {
    replacements.push({
      ...entry,
      id: await mirror.store(await lfsContent(entry.path, oid, await filling.source())),
    });
  }
  if (replacements.length > 0) return mirror.applyEntries(commit, replacements);
  const [tree = ''] = await mirror.resolve([`${commit}^{tree}`]);
  return tree;
}

async function submoduleFiles(
  commit: string,
  submodule: TreeEntry,
  filling: Filling,
): Promise<TreeEntry[]> {
  const { mirror } = filling;
  const source = await filling.source();
  const checkout = join(source, submodule.path);
  const isCheckedOut = !isUrl(source) && existsSync(join(checkout, '.git'));
  const origin = isCheckedOut ? checkout : await submoduleUrl(commit, submodule.path, filling);
  const [known] = await mirror.resolve([`${submodule.id}^{commit}`]);
  if (!known && !(origin && (await mirror.fetchCommit(origin, submodule.id)))) {
    throw refusal(`The submodule ${submodule.path}`, 'git submodule update --init --recursive');
  }
  const isLeftOut = (path: string): boolean => filling.isLeftOut(`${submodule.path}/${path}`);
  const tree = await filledTree(submodule.id, {
    mirror,
    source: async () => origin ?? source,
    isLeftOut,
  });
  return (await mirror.list(tree)).map((entry) => ({
    ...entry,
    path: `${submodule.path}/${entry.path}`,
  }));
}

/** A repository's content may name a server, but never a folder of this machine. */
async function submoduleUrl(
  commit: string,
  path: string,
  filling: Filling,
): Promise<string | undefined> {
  const { mirror } = filling;
  const source = await filling.source();
  const config = await tryGit([
    `--git-dir=${mirror.folder}`,
    'config',
    '-z',
    '--list',
    `--blob=${commit}:.gitmodules`,
  ]);
  const settings = fields(config.stdout).map((setting) => setting.split('\n'));
  const section = settings
    .find(([key, value]) => key?.endsWith('.path') && value === path)?.[0]
    ?.slice(0, -5);
  const url = settings.find(([key]) => key === `${section}.url`)?.[1] ?? '';
  if (url.startsWith('../') && URL.canParse(source)) return new URL(url, `${source}/`).href;
  return isUrl(url) && !url.startsWith('file:') ? url : undefined;
}

async function lfsPointers(
  commit: string,
  entries: (TreeEntry & { size: number })[],
  { mirror, isLeftOut }: Filling,
): Promise<{ entry: TreeEntry; oid: string }[]> {
  const attributeFiles = entries.map(({ path }) => path).filter(isAttributesFile);
  const attributes = [...(await mirror.texts(commit, attributeFiles)).values()];
  if (!attributes.some((text) => text.includes('filter=lfs'))) return [];
  const small = entries.filter(({ size, path }) => size > 100 && size < 200 && !isLeftOut(path));
  const blobs = await mirror.blobs(small.map((entry) => entry.id));
  return small.flatMap((entry, index) => {
    const oid = String(blobs[index]).match(LFS_POINTER)?.[1];
    return oid ? [{ entry, oid }] : [];
  });
}

async function lfsContent(path: string, oid: string, source: string): Promise<Buffer> {
  const gitFolder = isUrl(source)
    ? undefined
    : await askCheckout(source, ['rev-parse', '--git-common-dir']);
  const object =
    gitFolder && resolve(source, gitFolder, 'lfs/objects', oid.slice(0, 2), oid.slice(2, 4), oid);
  if (!object || !existsSync(object))
    throw refusal(`The Git LFS file ${path}`, 'git lfs fetch --all');
  return readFileSync(object);
}

function refusal(what: string, command: string): Error {
  const remedy = `Run "${command}" in a checkout and pass it as --repo-dir`;
  return new Error(
    `${what} cannot be filled in. ${remedy}, or list it in project.leave_out if the tests do without.`,
  );
}
