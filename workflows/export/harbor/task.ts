import { constants, cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import { GUEST_FOLDER } from '../../../adapters/guest-folder.ts';
import { SANDBOXED } from '../../../adapters/sandbox/layout.ts';
import { PROGRAM_MODE, textFile, writeFiles } from '../../../adapters/system/folders.ts';
import { toJson, writeAtomic } from '../../../cache/files.ts';
import { promptOf } from '../../../domain/bench/prompt.ts';
import { changesDependencies } from '../../../domain/bench/resolved-bug.ts';
import { INSTALL_TIMEOUT_MS } from '../../../domain/environment/build-layer.ts';
import { packTrees, toPortable } from '../../../domain/environment/portable-bug.ts';
import { type ArmedTask, instanceId } from '../armed-task.ts';
import { dockerfileOf, writeEnvironment } from './environment.ts';
import { IN_IMAGE, IN_TESTS, type VerifiedBug, WORK_ARCHIVE } from './places.ts';

const AGENT_TIMEOUT_S = 30 * 60;
/** A failed test is repeated, with the attempt and with the real fix. */
const TIMEOUTS_FOR_A_VERDICT = 10;
/** The files of the verifier, as the build leaves them beside this program. */
const VERIFIER_PARTS = ['verifier.mjs', 'guest', 'parser', 'LICENSES.txt'];

const TEST_SCRIPT = `#!/bin/bash
# Judges the agent's work as bakeoff would, and writes the reward.
PATH=$(cat ${IN_IMAGE.path}) exec ${IN_IMAGE.node} /tests/${IN_TESTS.program}/verifier.mjs /tests /logs/verifier
`;

const PACK_TIMEOUT_S = 10 * 60;

/**
 * As one file, since Harbor drops some links from a folder. The verifier needs neither .git nor what
 * was installed. tar exits 1 if a file changes meanwhile, and 2 if the archive is not whole.
 */
const PACK_SCRIPT = `PATH=$(cat ${IN_IMAGE.path}); rm -rf ${WORK_ARCHIVE}
sed -z 's|/$||; s|^|./|' ${IN_IMAGE.foreign} | tr '\\0' '\\n' |
  tar -cf ${WORK_ARCHIVE}.part -C ${SANDBOXED.workspace} --anchored --no-wildcards --exclude ./.git --exclude-from - .
[ $? -le 1 ] && mv ${WORK_ARCHIVE}.part ${WORK_ARCHIVE}`;

const SOLVE_SCRIPT = `#!/bin/bash
cd ${SANDBOXED.workspace} && git apply --binary --whitespace=nowarn /solution/fix.patch
`;

/** Writes a Harbor task for each bug. Returns their folders. */
export async function exportHarbor(tasks: ArmedTask[], folder: string): Promise<string[]> {
  // What cannot be exported is refused before anything is written.
  for (const task of tasks) dockerfileOf(task);
  const folders: string[] = [];
  for (const task of tasks) {
    const own = join(folder, instanceId(task.bug));
    await writeTask(task, own);
    folders.push(own);
  }
  return folders;
}

async function writeTask(task: ArmedTask, folder: string): Promise<void> {
  const { bug, resolved } = task;
  await writeEnvironment(task, join(folder, 'environment'));
  await writeVerifier(task, join(folder, 'tests'));
  writeAtomic(
    join(folder, 'solution/fix.patch'),
    await bug.mirror.diff(resolved.baseline, resolved.reference),
  );
  const files = {
    'instruction.md': textFile(promptOf(bug)),
    'task.toml': textFile(`${stringify(configOf(task)).trimEnd()}\n`),
    'tests/test.sh': textFile(TEST_SCRIPT, PROGRAM_MODE),
    'solution/solve.sh': textFile(SOLVE_SCRIPT, PROGRAM_MODE),
  };
  writeFiles(folder, new Map(Object.entries(files)));
}

function configOf({ bug, resolved }: ArmedTask): Record<string, unknown> {
  const verifierMs = INSTALL_TIMEOUT_MS + TIMEOUTS_FOR_A_VERDICT * bug.settings.timeoutMs;
  const mustInstall = changesDependencies(resolved) || bug.oracle.setup !== undefined;
  return {
    schema_version: '1.4',
    task: { name: `${bug.project.id}/${bug.id}`, description: bug.title },
    metadata: { kind: bug.kind, baseline: resolved.commits.baseline, fixed_at: resolved.fixedAt },
    artifacts: [WORK_ARCHIVE],
    // Harbor installs the agent before this holds, and adds its provider's host to the list.
    agent: { timeout_sec: AGENT_TIMEOUT_S, network_mode: 'allowlist', allowed_hosts: [] },
    verifier: {
      timeout_sec: verifierMs / 1000,
      environment_mode: 'separate',
      network_mode: mustInstall ? 'public' : 'no-network',
      collect: [{ command: PACK_SCRIPT, user: 'root', timeout_sec: PACK_TIMEOUT_S }],
    },
    environment: { build_timeout_sec: (2 * INSTALL_TIMEOUT_MS) / 1000 },
  };
}

async function writeVerifier(
  { bug, resolved, proof, rebuild }: ArmedTask,
  folder: string,
): Promise<void> {
  // The image has the toolchain, and none of this machine's folders.
  const settings = { ...bug.settings, toolchain: undefined };
  const portable = toPortable(
    { ...bug, settings, project: { ...bug.project, tools: [] } },
    resolved,
  );
  const verified: VerifiedBug = { ...portable, proof, rebuild };
  writeAtomic(join(folder, IN_TESTS.bug), toJson(verified));
  writeAtomic(join(folder, IN_TESTS.trees), await packTrees(bug.mirror, resolved));
  for (const name of VERIFIER_PARTS) {
    const target = join(folder, IN_TESTS.program, name);
    cpSync(join(dirname(GUEST_FOLDER), name), target, {
      recursive: true,
      mode: constants.COPYFILE_FICLONE,
    });
  }
}
