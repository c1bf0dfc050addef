import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { copyFolder } from '../../adapters/folders.ts';
import { capturePatch, MAX_PATCH_MB } from '../../adapters/git/capture.ts';
import { sha256 } from '../../cache/digest.ts';
import { listFolder } from '../../cache/files.ts';
import { InputError } from '../../manifest/input-error.ts';
import { arm } from '../arm/arm.ts';
import { audit } from '../audit/audit.ts';
import { isControl } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { evidenceOf } from '../evidence/evidence.ts';
import { inspect } from '../inspect.ts';
import { install } from '../install/install.ts';
import { layerPaths, rootsOf } from '../install/layer.ts';
import type { Run } from '../run.ts';
import { snapshotPath } from '../snapshot.ts';
import { laidPaths, layFiles } from './files.ts';
import { claimOf, holding, recordAtOnce } from './record.ts';

export function refuseUnlessEmpty(folder: string): void {
  if (listFolder(folder).length === 0 && !statSync(folder, { throwIfNoEntry: false })?.isFile())
    return;
  throw new InputError(
    `${folder} is not empty, and bakeoff overwrites nothing. Give a new folder.`,
  );
}

/** Writes an editable copy of an audited cell's workspace, for an agent that a person drives. */
export async function exportCell(run: Run, cell: Cell, folder: string): Promise<void> {
  const { bug, candidate } = cell;
  run.require(audit(cell), bug);
  const { baseline } = run.require(inspect(bug), bug);
  for (const layer of layerPaths(bug.project, [run.require(install.baseline(bug), bug)])) {
    await copyFolder(join(layer, 'workspace'), folder);
  }
  await copyFolder(snapshotPath(bug.project, baseline), folder);
  layFiles(candidate, folder);
}

/** Records what is in `folder` as the cell's attempt, labelled as imported. */
export async function importTree(run: Run, cell: Cell, folder: string): Promise<void> {
  const { bug, candidate } = cell;
  if (isControl(candidate))
    throw new InputError(`${candidate.key} is a control. Import for a candidate of your own.`);
  run.require(arm(bug), bug);
  const facts = run.require(inspect(bug), bug);
  const tracked = (await bug.project.mirror.list(facts.baseline)).map(({ path }) => path);
  if (tracked.filter((path) => existsSync(join(folder, path))).length < tracked.length / 2) {
    throw new InputError(
      `${folder} is not a copy of ${bug.id}'s baseline. Give the folder that "prepare --to" wrote.`,
    );
  }

  const layers = layerPaths(bug.project, [run.require(install.baseline(bug), bug)]);
  const foreign = [...layers.flatMap((layer) => rootsOf(layer, tracked)), ...laidPaths(candidate)];
  const capture = await capturePatch(bug.project.mirror, facts.baseline, folder, foreign);
  if (!('patch' in capture)) {
    throw new InputError(
      `The change in ${folder} is over ${MAX_PATCH_MB} MB. Remove what was generated there.`,
    );
  }
  await holding(cell, async () => {
    const current = evidenceOf(cell);
    if (current?.needsDrive === false && current.attempt?.patch === sha256(capture.patch)) return;
    const claim = claimOf(cell, facts, { origin: 'imported', network: 'open' });
    recordAtOnce(cell, claim, { ended: 'finished', reason: 'imported from a folder' }, capture);
  });
}
