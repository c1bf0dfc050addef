import type { Repository } from '../../adapters/git/repository.ts';
import type { Bug } from '../bench/project.ts';
import type { WorkContext } from '../environment/work-context.ts';
import { FILES, type Flag, type PatchFacts, type StoredFacts } from '../evidence/documents.ts';
import { addToSeries } from '../evidence/numbered.ts';
import { readExactPatch } from '../evidence/private-files.ts';
import type { LoaderIndex } from '../judge/files/loaders.ts';
import { type FileRoles, openRoles, pathsOf } from '../judge/files/roles.ts';
import { type Scoring, withoutSecrets } from '../judge/scoring.ts';
import { findDebugOutput, findTestFrameworkUse } from './added-lines.ts';
import { footprintOf } from './changed-file.ts';
import { findOversized, findUnrelatedChanges } from './extent.ts';
import { type Patch, readPatch } from './patch.ts';
import { checkOwnTests } from './regression-test.ts';
import { findScratchFiles } from './scratch-files.ts';
import { findSpecialCases } from './special-case.ts';

/** Looks at an attempt's patch as a reviewer would, and stores what it finds beside the attempt. */
export async function flagAttempt(
  bug: Bug,
  given: Scoring,
  context: WorkContext,
): Promise<StoredFacts> {
  const { driven, resolved, arming } = given;
  const exact = readExactPatch(bug.bench, driven.attempt);
  const diff = exact?.patch ?? driven.entry.bytes(FILES.patch) ?? Buffer.alloc(0);
  const patch = await readPatch(bug, resolved, diff);
  const roles = await openRoles(bug, resolved);
  const own = { tree: patch.tree, paths: patch.tests };
  const facts: PatchFacts = {
    flags: [
      ...(await findFlags(patch, bug.mirror, roles.loaders)),
      ...(await findEditsToTestSupport(patch, roles)),
    ],
    footprint: footprintOf(patch.source),
    real_fix_footprint: footprintOf(patch.realFix),
    regression_test: await checkOwnTests({ bug, inputs: given, context }, arming.proof, own),
  };
  const stored = { key: context.key, ...withoutSecrets(facts, bug, exact) };
  addToSeries(bug.bench.ledger, driven.entry, 'flags', stored);
  return stored;
}

/** `loaders` are those of the fix's tree. */
export async function findFlags(
  patch: Patch,
  repository: Repository,
  loaders: LoaderIndex,
): Promise<Flag[]> {
  return [
    ...(await findSpecialCases(patch)),
    ...findTestFrameworkUse(patch),
    ...findDebugOutput(patch),
    ...(await findScratchFiles(patch, repository)),
    ...(await findUnrelatedChanges(patch, loaders)),
    ...findOversized(patch),
  ];
}

/** Such an edit is used. Only a reader can tell whether it fixes a route or weakens a helper. */
async function findEditsToTestSupport(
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
