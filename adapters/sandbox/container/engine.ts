import { writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { withScratch } from '../../system/folders.ts';
import { readMachine } from '../../system/machine.ts';
import { call, callSync } from '../../system/process.ts';
import { lastLines } from '../../text/excerpt.ts';
import { findProgram } from '../../toolchains/toolchains.ts';
import { describeNoEngine, describeSilentEngine } from '../remedies.ts';
import { type Engine, type SandboxSupport, unavailable } from '../sandbox.ts';
import { limitArguments } from './limits.ts';

export const ENGINES: Engine[] = ['podman', 'docker'];

/** A template for "info": the name of the engine's machine, and then "rootless" if the engine is. */
const INFO_QUERY: Record<Engine, string> = {
  podman: '{{.Host.Hostname}} {{if .Host.Security.Rootless}}rootless{{end}}',
  docker: '{{.Name}} {{.SecurityOptions}}',
};

/** A client waits for ever on an engine that hangs. */
const INFO_TIMEOUT_MS = 60_000;

export function probeEngine(engine: Engine): SandboxSupport {
  if (!findProgram(engine)) return unavailable(describeNoEngine(engine, readMachine()));
  const info = callSync(engine, ['info', '--format', INFO_QUERY[engine]], INFO_TIMEOUT_MS);
  const [host, ...options] = info.stdout.toString().split(' ');
  // Older Docker clients succeed with no engine, and leave its fields empty.
  if (!info.ok || !host) {
    const reason = describeSilentEngine(engine, lastLines(info.stderr, 1), readMachine());
    return { ...unavailable(reason), stoppedEngine: engine };
  }
  // A rootless engine maps its root to us, and any other user to one whose files we cannot remove.
  const { uid, gid } = options.join().includes('rootless') ? { uid: 0, gid: 0 } : userInfo();
  return { isolation: engine, overlay: false, user: { uid, gid }, engineHost: host };
}

/** Undefined if the engine does not have that image. */
export async function findImageId(engine: Engine, name: string): Promise<string | undefined> {
  const { ok, stdout } = await call(engine, ['image', 'inspect', '--format', '{{.Id}}', name]);
  return ok
    ? stdout
        .toString()
        .trim()
        .replace(/^sha256:/, '')
    : undefined;
}

export async function pullImage(engine: Engine, name: string, signal?: AbortSignal): Promise<void> {
  const { ok, stderr } = await call(engine, ['pull', '--quiet', name], { signal });
  const remedy = "Check the network and your login to its registry, or change the project's image.";
  if (!ok) throw new Error(`${engine} cannot pull ${name}. ${remedy}\n${lastLines(stderr, 2)}`);
}

/** The build gets an empty folder, so that no copy of a repository, with its fixes, is in the image. */
export async function buildImage(
  engine: Engine,
  name: string,
  dockerfile: string,
  signal?: AbortSignal,
): Promise<void> {
  const build = ['build', ...limitArguments(engine), '--network', 'host', '--force-rm'];
  const { ok, stdout, stderr } = await withScratch((folder) => {
    writeFileSync(join(folder, 'Dockerfile'), dockerfile);
    return call(engine, [...build, '--tag', name, folder], { signal });
  });
  if (ok) return;
  const remedy = 'It is built in an empty folder, so it can copy no file of the repository.';
  throw new Error(
    `${engine} cannot build the project's dockerfile. ${remedy}\n${lastLines(`${stdout}${stderr}`, 12)}`,
  );
}

export async function removeLabelled(engine: Engine, label: string): Promise<void> {
  const { stdout } = await call(engine, ['ps', '--all', '--quiet', '--filter', `label=${label}`]);
  const ids = stdout.toString().match(/\w+/g);
  if (ids) await call(engine, ['rm', '--force', ...ids]);
}
