import { writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { withScratch } from '../../system/folders.ts';
import { call } from '../../system/process.ts';
import { lastLines } from '../../text/excerpt.ts';
import { findProgram } from '../../toolchains/toolchains.ts';
import type { Engine, SandboxSupport } from '../sandbox.ts';
import { limitArguments } from './limits.ts';

export const ENGINES: Engine[] = ['podman', 'docker'];

/** A template for "info" that prints "rootless" if the engine is. */
const ROOTLESS_QUERY: Record<Engine, string> = {
  podman: '{{if .Host.Security.Rootless}}rootless{{end}}',
  docker: '{{.SecurityOptions}}',
};

export async function probeEngine(engine: Engine): Promise<SandboxSupport> {
  const unavailable = (unavailableReason: string): SandboxSupport => ({
    isolation: 'none',
    overlay: false,
    unavailableReason,
  });
  if (!findProgram(engine)) return unavailable(`${engine} is not on PATH. Install it.`);
  const { ok, stdout, stderr } = await call(engine, ['info', '--format', ROOTLESS_QUERY[engine]]);
  if (!ok)
    return unavailable(
      `${engine} does not answer. Start it, or its virtual machine.\n${lastLines(stderr, 2)}`,
    );
  // A rootless engine maps its root to us, and any other user to one whose files we cannot remove.
  const { uid, gid } = stdout.includes('rootless') ? { uid: 0, gid: 0 } : userInfo();
  return { isolation: engine, overlay: false, user: { uid, gid } };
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
