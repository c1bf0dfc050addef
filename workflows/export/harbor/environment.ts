import { mkdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { toolEnvironment } from '../../../adapters/ecosystems/index.ts';
import { runnerNamed } from '../../../adapters/runners/index.ts';
import { SANDBOXED } from '../../../adapters/sandbox/layout.ts';
import { quote } from '../../../adapters/text/shell.ts';
import { writeAtomic } from '../../../cache/files.ts';
import type { Bug } from '../../../domain/bench/project.ts';
import { HAS_NEW_NODE, imageSourceOf, NODE_IMAGE } from '../../../domain/environment/image.ts';
import { secretsIn } from '../../../domain/evidence/secret-variables.ts';
import { InputError } from '../../../manifest/input-error.ts';
import type { ArmedTask } from '../armed-task.ts';
import { IN_IMAGE } from './places.ts';

const { workspace, deps } = SANDBOXED;

/** Writes the build context of a task's image. It is made of the baseline alone. */
export async function writeEnvironment(
  { bug, resolved, rebuild }: ArmedTask,
  folder: string,
): Promise<void> {
  const { work, question } = resolved.installs.baseline;
  const trees = { repo: resolved.baseline, ...(work && { install: (question ?? work).tree }) };
  for (const [name, tree] of Object.entries(trees)) {
    mkdirSync(join(folder, name), { recursive: true });
    await bug.mirror.checkOut(tree, join(folder, name));
  }
  if (work) {
    const commands = [question?.command ?? [], work.command, rebuild?.downloads ?? []].flat();
    writeAtomic(join(folder, 'install.sh'), installScript(bug, commands));
  }
  writeAtomic(join(folder, 'prepare.sh'), prepareScript(bug));
  writeAtomic(join(folder, 'Dockerfile'), dockerfileOf({ bug, resolved }));
}

export function dockerfileOf({ bug, resolved }: Pick<ArmedTask, 'bug' | 'resolved'>): string {
  const { name, dockerfile } = imageSourceOf(bug);
  const step = (tree: string, script: string): string[] => [
    `COPY ${tree}/ ${workspace}/`,
    `COPY ${script} ${IN_IMAGE.folder}/`,
    `RUN sh ${IN_IMAGE.folder}/${script}`,
  ];
  const lines = [
    dockerfile?.trimEnd() ?? `FROM ${name}`,
    'USER root',
    'ENTRYPOINT []',
    `RUN mkdir -p ${IN_IMAGE.layer}/workspace ${deps} && echo "$PATH" > ${IN_IMAGE.path}`,
    `RUN env -0 > ${IN_IMAGE.variables}`,
    nodeInstruction(bug),
    ...variableInstructions(bug),
    ...(resolved.installs.baseline.work ? step('install', 'install.sh') : []),
    ...step('repo', 'prepare.sh'),
    `WORKDIR ${workspace}`,
  ];
  return `${lines.join('\n')}\n`;
}

/** The verifier runs on Node 20 or later. */
function nodeInstruction({ settings }: Bug): string {
  const hasNode =
    runnerNamed(settings.runner)?.ecosystem.name === 'node' && !settings.toolchain?.node;
  if (hasNode) return `RUN ${HAS_NEW_NODE} && ln -s "$(command -v node)" ${IN_IMAGE.node}`;
  return `COPY --from=${NODE_IMAGE} /usr/local/bin/node ${IN_IMAGE.node}`;
}

/** As for a command that is online, since Harbor installs its agent in this image. */
function variableInstructions({ settings }: Bug): string[] {
  const secret = Object.entries(settings.env).find(
    ([name, value]) => secretsIn({ [name]: value }).length > 0,
  );
  if (secret)
    throw new InputError(
      `${secret[0]} in env looks like a secret, and would be in every task. Remove it, and export again.`,
    );
  const cwd = posix.join(workspace, settings.cwd);
  const { env, bins } = toolEnvironment({ workspace, deps, home: '/root', cwd, online: true });
  const variables = Object.entries({ LANG: 'C.UTF-8', TZ: 'UTC', ...env, ...settings.env });
  return [
    ...variables.map(([name, value]) => `ENV ${name}="${escapeValue(name, value)}"`),
    `ENV PATH="${escapeValue('PATH', [...new Set(bins)].join(':'))}:$PATH"`,
  ];
}

function escapeValue(name: string, value: string): string {
  if (!value.includes('\n')) return value.replace(/["\\$]/g, '\\$&');
  throw new InputError(
    `The value of ${name} in env has a line break, which a Dockerfile cannot hold. Put it on one line.`,
  );
}

function installScript({ settings }: Bug, commands: string[]): string {
  const runs = commands.map(
    (command) => `(cd ${quote(settings.cwd)} && CI=true sh -c ${quote(command)})`,
  );
  return `# Installs the dependencies, and keeps what that made apart from the repository's files.
set -e
cd ${workspace}
find . ! -type d -print0 > ${IN_IMAGE.folder}/given
${runs.join('\n')}
xargs -0 rm -f < ${IN_IMAGE.folder}/given
cd /
rm -rf ${workspace}/.git ${IN_IMAGE.layer}/workspace
mv ${workspace} ${IN_IMAGE.layer}/workspace
cp -a ${deps} ${IN_IMAGE.layer}/deps
`;
}

function prepareScript({ settings: { cwd, build } }: Bug): string {
  const building = build ? `(cd ${quote(cwd)} && sh -c ${quote(build)}) || true\n` : '';
  return `# Makes a repository with one commit, and adds the dependencies to it.
set -e
cd ${workspace}
git init --quiet
git config user.name agent
git config user.email agent@example.invalid
git add --all --force
git commit --quiet --message Baseline
tar -C ${IN_IMAGE.layer}/workspace -c . | tar -x --skip-old-files
${building}git ls-files -z --others --directory --no-empty-directory > ${IN_IMAGE.foreign}
`;
}
