import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { capturePatch } from '../../adapters/git/capture.ts';
import { copyFolder } from '../../adapters/system/folders.ts';
import { mustCall } from '../../adapters/system/process.ts';
import { sha256 } from '../../cache/digest.ts';
import { listFolder } from '../../cache/files.ts';
import { keepOversized } from '../../domain/attempt/oversized.ts';
import { claimOf, recordWithoutLaunch, withCellLock } from '../../domain/attempt/record.ts';
import { maskCapture } from '../../domain/attempt/safe-patch.ts';
import {
  candidateFilePaths,
  copyCandidateFiles,
  removalScript,
  removedPaths,
} from '../../domain/bench/candidate-files.ts';
import { isControl } from '../../domain/bench/candidates.ts';
import type { Cell } from '../../domain/bench/cell.ts';
import { layerPaths, listLayerRoots } from '../../domain/environment/layer.ts';
import { snapshotPath } from '../../domain/environment/snapshot.ts';
import { readEvidence } from '../../domain/evidence/cell-state.ts';
import { secretsIn } from '../../domain/evidence/secret-variables.ts';
import { Secrets } from '../../domain/evidence/secrets.ts';
import { InputError } from '../../manifest/input-error.ts';
import { arm } from '../../rules/arm.ts';
import { audit } from '../../rules/audit.ts';
import { inspect } from '../../rules/inspect.ts';
import { install } from '../../rules/install.ts';
import type { Run } from './run.ts';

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
  for (const layer of layerPaths(bug.bench.cache, [run.require(install.baseline(bug), bug)])) {
    await copyFolder(join(layer, 'workspace'), folder);
  }
  await copyFolder(snapshotPath(bug.bench.cache, baseline), folder);
  const tracked = (await bug.mirror.list(baseline)).map(({ path }) => path);
  const removed = removedPaths(candidate, tracked);
  if (removed.length > 0) await mustCall('sh', ['-c', removalScript(removed)], { cwd: folder });
  copyCandidateFiles(candidate, folder);
}

/** Records what is in `folder` as the cell's attempt, labelled as imported. */
export async function importTree(run: Run, cell: Cell, folder: string): Promise<void> {
  const { bug, candidate } = cell;
  if (isControl(candidate))
    throw new InputError(`${candidate.key} is a control. Import for a candidate of your own.`);
  run.require(arm(bug), bug);
  const resolved = run.require(inspect(bug), bug);
  const tracked = (await bug.mirror.list(resolved.baseline)).map(({ path }) => path);
  if (tracked.filter((path) => existsSync(join(folder, path))).length < tracked.length / 2) {
    throw new InputError(
      `${folder} is not a copy of ${bug.id}'s baseline. Give the folder that "prepare --to" wrote.`,
    );
  }

  const layers = layerPaths(bug.bench.cache, [run.require(install.baseline(bug), bug)]);
  const foreign = [
    ...layers.flatMap((layer) => listLayerRoots(layer, tracked)),
    ...candidateFilePaths(candidate, tracked),
  ];
  const exact = await capturePatch(bug.mirror, resolved.baseline, folder, foreign);
  const secrets = new Secrets(secretsIn(process.env));
  const capture = await maskCapture(bug, resolved.baseline, exact, secrets);
  await withCellLock(cell, async () => {
    const current = readEvidence(cell);
    if (current?.needsDrive === false && current.attempt?.patch === sha256(capture.patch)) return;
    const claim = claimOf(cell, resolved, { origin: 'imported', network: 'open' });
    recordWithoutLaunch(
      cell,
      claim,
      { ended: 'finished', reason: 'imported from a folder' },
      await keepOversized(bug.bench, folder, capture),
    );
  });
}
