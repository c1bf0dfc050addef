import type { Flag } from '../evidence/documents.ts';
import { type FileRoles, pathsOf } from '../judge/files/roles.ts';
import type { Patch } from './patch.ts';

/** Such an edit is used. Only a reader can tell whether it fixes a route or weakens a helper. */
export async function findEditsToTestSupport(
  { source, realFix }: Patch,
  roles: FileRoles,
): Promise<Flag[]> {
  const ofFix = pathsOf(realFix);
  const support = await roles.findTestSupport(
    [...pathsOf(source)].filter((path) => !ofFix.has(path)),
  );
  return source
    .filter(({ path }) => support.includes(path))
    .map(({ path, added }) => ({
      kind: 'edits-test-support',
      path,
      line: added[0]?.number ?? 1,
      detail: 'changes a file that only tests load, and that the real fix left alone',
    }));
}
