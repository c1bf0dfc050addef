import type { Mirror } from '../../adapters/git/mirror.ts';
import type { FixCommit } from './rank.ts';

/** How documentation in the source marks what is new, or is to go. */
const ANNOUNCES =
  /^\+.*(\.\. (versionadded|deprecated)::|@since\b|@deprecated\b|#\[deprecated|\/\/ Deprecated:|DeprecationWarning)/im;

/** Whether a commit that does not call itself a fix adds to the public interface, or deprecates some. */
export async function changesInterface(mirror: Mirror, commit: FixCommit): Promise<boolean> {
  if (commit.kind === 'fix') return false;
  const range = [commit.parents[0] ?? '', commit.id];
  const diff = await mirror.run(['diff-tree', '-p', '-U0', ...range, '--', ...commit.source]);
  return ANNOUNCES.test(String(diff));
}
