import { asCheckedOut } from '../../../adapters/git/checked-out.ts';
import type { Edits } from '../../../adapters/system/folders.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import type { Composition } from './compose.ts';

/** A composition's edits as a checkout gives them. What the oracle brings follows the fix's attributes. */
export async function checkOutEdits(
  { mirror }: Bug,
  { baseline, fix }: ResolvedBug,
  { edits, source }: Pick<Composition, 'edits' | 'source'>,
): Promise<Edits> {
  const own = new Set(source);
  const brought: Edits = new Map([...edits].filter(([path]) => !own.has(path)));
  const asInFix = [...(await asCheckedOut(mirror, fix, brought))];
  return new Map([
    ...(await asCheckedOut(mirror, baseline, edits)),
    ...asInFix.filter(([path]) => brought.has(path)),
  ]);
}
