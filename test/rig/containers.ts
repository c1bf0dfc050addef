import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { needs, ROOT } from './cli.ts';

/** .ci/image.sh makes this image, in a store of its own. */
export const IMAGE = 'localhost/bakeoff-test';
export const STORE = { CONTAINERS_STORAGE_CONF: `${ROOT}.tools/containers/storage.conf` };

export function needsPodman() {
  return existsSync(STORE.CONTAINERS_STORAGE_CONF)
    ? needs('podman')
    : needs('the image that .ci/image.sh makes');
}

export function podman(...args) {
  const env = { ...process.env, ...STORE };
  return execFileSync('podman', args, { env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** The ids of the containers, running or not, that run an agent of this bench. */
export function containersOf(bench) {
  const all = JSON.parse(podman('ps', '--all', '--format', 'json'));
  const script = bench.candidates.map(({ command }) => command);
  return all
    .filter(({ Command }) => script.some((text) => Command.join(' ').includes(text)))
    .map(({ Id }) => Id);
}
