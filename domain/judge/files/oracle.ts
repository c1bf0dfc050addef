import { type Edits, FILE_MODE, type FileContent } from '../../../adapters/system/folders.ts';
import { InputError } from '../../../manifest/input-error.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import { copyInlineTests, type Homes, mayHoldTests } from './inline-tests.ts';

/**
 * The fix's own version of each file that `oracle_from_fix` names, or that lies in a folder that it
 * names.
 */
export async function oracleFromFix(
  bug: Bug,
  resolved: ResolvedBug,
): Promise<Map<string, FileContent>> {
  const { mirror } = bug;
  const entries = bug.oracle.fromFix.length > 0 ? await mirror.list(resolved.fix) : [];
  const chosen = bug.oracle.fromFix.flatMap((name) => {
    const found = entries.filter(({ path }) => path === name || path.startsWith(`${name}/`));
    if (found.length > 0) return found;
    const remedy = 'In oracle_from_fix, give paths from the top of the repository.';
    throw new InputError(`${bug.where}: the fix commit of ${bug.id} has no ${name}. ${remedy}`);
  });
  return mirror.files(chosen);
}

async function addStandaloneOracle(bug: Bug, resolved: ResolvedBug, edits: Edits): Promise<void> {
  if (!bug.oracle.file) return;
  const { target, inject } = bug.oracle.file;
  const [original] = await bug.mirror.blobs([`${resolved.baseline}:${target}`]);
  const existing = inject === 'append' ? (edits.get(target)?.content ?? original) : undefined;
  const separator = existing?.length && existing.at(-1) !== 0x0a ? '\n' : '';
  const content = Buffer.concat([
    existing ?? Buffer.alloc(0),
    Buffer.from(separator + bug.oracleText),
  ]);
  edits.set(target, { mode: FILE_MODE, content });
}

/** Adds the oracle to `edits`, with the helpers, fixtures and settings that the fix brought for it. */
export async function addOracle(
  bug: Bug,
  resolved: ResolvedBug,
  edits: Edits,
  fromFix: Map<string, FileContent>,
  homes: Homes,
): Promise<void> {
  const { baseline, fix, support } = resolved;
  const ofFix: Edits = support.length > 0 ? await bug.mirror.edits(baseline, fix) : new Map();
  for (const [path, file] of fromFix) if (!mayHoldTests(bug, path)) edits.set(path, file);
  const mixed = [...fromFix.keys()].filter((path) => mayHoldTests(bug, path));
  const places = mixed.map((path) => homes.get(path) ?? path);
  await copyInlineTests(bug.mirror, edits, places, { baseline, donor: fix, homes });
  for (const path of support) edits.set(path, ofFix.get(path) ?? null);
  await addStandaloneOracle(bug, resolved, edits);
}
