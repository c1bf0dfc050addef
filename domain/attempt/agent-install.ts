import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT_LAYER, LAYER_NODE } from '../../adapters/sandbox/container/arguments.ts';
import {
  mountsNamedIn,
  networkEnvironment,
  registryAccess,
} from '../../adapters/sandbox/registry-access.ts';
import { type Command, Workspace } from '../../adapters/sandbox/workspace.ts';
import { removeFolder, withScratch } from '../../adapters/system/folders.ts';
import type { Exit } from '../../adapters/system/process.ts';
import { linesFromError } from '../../adapters/text/excerpt.ts';
import { quote } from '../../adapters/text/shell.ts';
import { readText } from '../../cache/files.ts';
import { type Bench, engineOf, findSandbox } from '../bench/bench.ts';
import { INSTALL_TIMEOUT_MS } from '../environment/build-layer.ts';
import { HAS_NEW_NODE, NODE_IMAGE, obtainImage } from '../environment/image.ts';
import { maskSecrets } from '../evidence/secrets.ts';
import { launcherFor } from './programs.ts';

export interface AgentInstall {
  bench: Bench;
  /** The id of the image that the agent will run in. */
  image: string;
  /** Its npm package. With none, only Node is installed. */
  name: string | undefined;
  /** The programs of the package that must answer --version. */
  clis: string[];
  /** A new folder to fill. */
  folder: string;
  signal: AbortSignal;
}

type Step = Omit<Command, 'timeoutMs'>;

const COPY_NODE = `cp "$(node -p process.execPath)" ${LAYER_NODE}`;
/** The flags undo settings of the user's that would leave out a CLI's native program. */
const NPM_INSTALL = 'npm install --ignore-scripts --include=optional --bin-links';

/** Most CLIs put their program in place with an install script, which npm 12 would block. */
const ALLOW_SCRIPTS = {
  npm_config_ignore_scripts: 'false',
  npm_config_dangerously_allow_all_scripts: 'true',
};

/** Microsoft's static build of ripgrep. From this version on, it downloads nothing but packages. */
const COPY_RIPGREP = `${NPM_INSTALL} --prefix . '@vscode/ripgrep@^1.18.0' &&
cp "$(node -e 'import("@vscode/ripgrep").then(({ rgPath }) => console.log(rgPath))')" ${AGENT_LAYER}/bin/rg`;

/** Throws unless what it installed runs in the image. */
export async function installAgent(install: AgentInstall): Promise<void> {
  const { image, name, clis, folder } = install;
  mkdirSync(join(folder, 'bin'), { recursive: true });
  const builder = await download(install);
  if (name) await runInstallScripts(install, builder);
  if (clis.length > 0) await addRipgrep(install, builder);
  writeLaunchers(folder);
  for (const cli of clis)
    await mustRun(install, image, () => ({ script: `${AGENT_LAYER}/bin/${quote(cli)} --version` }));
}

/**
 * Gives the image whose Node it used. That is the project's own if its Node will do, since a program
 * from there is sure to run there.
 */
async function download(install: AgentInstall): Promise<string | undefined> {
  const { bench, image, name, folder } = install;
  const step = withRegistry(install, name ? `${COPY_NODE} && ${installCommand(name)}` : COPY_NODE);
  const hasNode = await run(install, image, () => ({
    script: `${HAS_NEW_NODE} && command -v npm`,
  }));
  if (hasNode.code === 0) {
    const { output } = await mustRun(install, image, step);
    if (!needsNewerNode(folder, output)) return image;
    await removeFolder(join(folder, 'node_modules'));
  }
  const engine = engineOf(bench);
  const builder = engine && (await obtainImage(bench, engine, { name: NODE_IMAGE }));
  await mustRun(install, builder, step);
  return builder;
}

/** Given a bare name, npm would fall back to an old version that suits its Node. */
function installCommand(name: string): string {
  const spec = /^(@[\w.-]+\/)?\w[\w.-]*$/.test(name) ? `${name}@latest` : name;
  return `${NPM_INSTALL} --loglevel=warn --no-engine-strict --prefix ${AGENT_LAYER} -- ${quote(spec)}`;
}

/** npm warns of each package that does. Only the one that was asked for counts. */
function needsNewerNode(folder: string, output: string): boolean {
  const manifest = readText(join(folder, 'package.json')) ?? '{}';
  const { dependencies = {} } = JSON.parse(manifest) as { dependencies?: object };
  const warnings = output.split('\n').filter((line) => line.includes('EBADENGINE'));
  return Object.keys(dependencies).some((name) =>
    warnings.some((line) => line.includes(`'${name}@`)),
  );
}

/** Users block scripts to protect their registry logins, so these run where there are none. */
function runInstallScripts(install: AgentInstall, builder: string | undefined): Promise<Exit> {
  const network = networkEnvironment();
  return mustRun(install, builder, () => ({
    script: `npm rebuild --prefix ${AGENT_LAYER}`,
    online: true,
    env: { ...network, ...ALLOW_SCRIPTS },
    mounts: mountsNamedIn(network),
  }));
}

/**
 * A CLI that finds no rg tries to download one, and has no network. If this fails, the probe tells
 * whether the CLI can search without it.
 */
async function addRipgrep(install: AgentInstall, builder: string | undefined): Promise<void> {
  const { code } = await run(install, install.image, () => ({ script: 'command -v rg' }));
  if (code !== 0) await run(install, builder, withRegistry(install, COPY_RIPGREP));
}

function withRegistry({ bench }: AgentInstall, script: string): (workspace: Workspace) => Step {
  return (workspace) => registryAccess(workspace, join(bench.cache, 'downloads'), script);
}

async function mustRun(
  install: AgentInstall,
  image: string | undefined,
  stepFor: (workspace: Workspace) => Step,
): Promise<Exit> {
  const exit = await run(install, image, stepFor);
  if (exit.code === 0) return exit;
  const cause = linesFromError(maskSecrets(exit.output), 6);
  throw new Error(
    `${install.name ?? 'Node'} cannot be installed for a container. Check the candidate's "package".\n${cause}`,
  );
}

/** Each step has a new, empty workspace. Only the folder of the install lasts. */
async function run(
  { bench, folder: from, signal }: AgentInstall,
  image: string | undefined,
  stepFor: (workspace: Workspace) => Step,
): Promise<Exit> {
  const spec = { sandbox: await findSandbox(bench), image, layers: [], tools: [], hidden: [] };
  const runIn = async (folder: string): Promise<Exit> => {
    const workspace = await Workspace.create({ ...spec, folder });
    const step = stepFor(workspace);
    const mounts = [...(step.mounts ?? []), { from, to: AGENT_LAYER, writable: true }];
    return workspace.run({ ...step, mounts, timeoutMs: INSTALL_TIMEOUT_MS, signal });
  };
  const exit = await withScratch(runIn, join(bench.cache, 'tmp'));
  signal.throwIfAborted();
  return exit;
}

/** The agent's programs run on the layer's Node, and the project's on the image's. */
function writeLaunchers(folder: string): void {
  const programs = 'node_modules/.bin';
  if (!existsSync(join(folder, programs))) return;
  for (const name of readdirSync(join(folder, programs))) {
    const launcher = launcherFor(
      join(folder, programs, name),
      LAYER_NODE,
      join(AGENT_LAYER, programs, name),
    );
    writeFileSync(join(folder, 'bin', name), launcher, { mode: 0o755 });
  }
}
