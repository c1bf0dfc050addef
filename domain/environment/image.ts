import { runnerNamed } from '../../adapters/runners/index.ts';
import { buildImage, findImageId, pullImage } from '../../adapters/sandbox/container/engine.ts';
import type { Engine } from '../../adapters/sandbox/sandbox.ts';
import { digestOf } from '../../cache/digest.ts';
import { InputError } from '../../manifest/input-error.ts';
import { readUserText } from '../../manifest/read-text.ts';
import { type Bench, engineOf, findSandbox, shownPath } from '../bench/bench.ts';
import { getOrAdd, memoize } from '../bench/maps.ts';
import type { Bug, Project } from '../bench/project.ts';
import { besideManifest } from '../bench/source.ts';
import type { WorkContext } from './work-context.ts';

export const STOCK_IMAGES = 'docker.io/library';

/** A Linux build of Node, for where a project's image has none that is new enough. */
export const NODE_IMAGE = `${STOCK_IMAGES}/node:22-bookworm-slim`;

/** Succeeds in an image whose Node can run bakeoff's own programs. */
export const HAS_NEW_NODE = `node -e 'assert(parseInt(process.versions.node) >= 20, "Node 20 or later is needed")'`;

export interface ImageSource {
  name: string;
  /** The text that it is built from, if it is not pulled. */
  dockerfile?: string;
}

/** Whoever waits for a pull or a build, and may stop it. */
type Waiting = Pick<WorkContext, 'notice' | 'signal'>;

export type WorkspaceOwner = Pick<Bug, 'project' | 'settings'>;

export function imageSourceOf({ project, settings }: WorkspaceOwner): ImageSource {
  const dockerfile = readDockerfile(project);
  if (dockerfile)
    return { name: `localhost/bakeoff:${digestOf(dockerfile).slice(0, 16)}`, dockerfile };
  if (project.image) return { name: project.image };
  const stock = runnerNamed(settings.runner)?.ecosystem.image(settings.toolchain ?? {});
  if (stock) return { name: `${STOCK_IMAGES}/${stock}` };
  const manifest = shownPath(project.bench, project.manifestPath);
  throw new InputError(
    `${manifest} names no runner, so there is no stock image for it. Set project.image or project.dockerfile.`,
  );
}

export function readDockerfile(project: Project): string | undefined {
  if (project.dockerfileText || !project.dockerfile) return project.dockerfileText;
  const path = besideManifest(project, project.dockerfile);
  return readUserText(path, shownPath(project.bench, path)).replaceAll('\r\n', '\n');
}

/** The id of the image that a bug's commands run in. Undefined if they run in no container. */
export async function findImage(
  owner: WorkspaceOwner,
  waiting?: Waiting,
): Promise<string | undefined> {
  const { bench } = owner.project;
  const engine = engineOf(bench);
  return engine && obtainImage(bench, engine, imageSourceOf(owner), waiting);
}

/** Gets the images before any key needs their ids. A failure is told by the first rule that does. */
export async function fetchImages(owners: WorkspaceOwner[], waiting: Waiting): Promise<void> {
  await Promise.allSettled(owners.map((owner) => findImage(owner, waiting)));
}

const imagesOf = memoize((_: Bench) => new Map<string, Promise<string | undefined>>());

/** Pulls or builds an image that the engine lacks, unless the bench is only being read. */
export function obtainImage(
  bench: Bench,
  engine: Engine,
  { name, dockerfile }: ImageSource,
  waiting?: Waiting,
): Promise<string | undefined> {
  return getOrAdd(imagesOf(bench), name, async () => {
    await findSandbox(bench);
    const id = await findImageId(engine, name);
    if (id || bench.options.readOnly) return id;
    waiting?.notice(`${dockerfile ? 'Building' : 'Pulling'} the image ${name} (once).`);
    if (dockerfile) await buildImage(engine, name, dockerfile, waiting?.signal);
    else await pullImage(engine, name, waiting?.signal);
    return findImageId(engine, name);
  });
}
