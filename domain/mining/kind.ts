import type { Mirror } from '../../adapters/git/mirror.ts';
import type { Kind } from '../../manifest/types.ts';
import type { Needs } from '../audit/needs.ts';
import { taggedKind } from './category.ts';
import type { FixCommit } from './rank.ts';

/** How documentation in the source marks what is new, or is to go. */
const ANNOUNCES =
  /^\+.*(\.\. (versionadded|deprecated)::|@since\b|@deprecated\b|#\[deprecated|\/\/ Deprecated:|DeprecationWarning)/im;

/**
 * A commit that does not call itself a fix is a feature if it adds to the interface. Without that
 * evidence its wording chooses, but only among the kinds that are `wanted`.
 */
export async function decideKind(
  mirror: Mirror,
  commit: FixCommit,
  needs: Needs,
  wanted: readonly Kind[],
): Promise<Kind> {
  const tagged = taggedKind(commit.message);
  if (tagged) return tagged;
  if (commit.category === 'fix') return 'fix';
  if (addsInterface(needs) || (await announcesChange(mirror, commit))) return 'feature';
  const isLikely = needs.texts.length > 0 || wanted.includes('feature');
  return commit.category === 'feature' && isLikely ? 'feature' : 'fix';
}

function addsInterface({ modules, members, names }: Needs): boolean {
  const added = members.filter(({ isNew, isPrivate }) => isNew && !isPrivate);
  return [...modules, ...added, ...names].length > 0;
}

async function announcesChange(
  mirror: Mirror,
  { id, parents, source }: FixCommit,
): Promise<boolean> {
  const range = [parents[0] ?? '', id, '--', ...source];
  return ANNOUNCES.test(String(await mirror.run(['diff-tree', '-p', '-U0', ...range])));
}
