import { join } from 'node:path';
import { Mirror } from '../../adapters/git/mirror.ts';
import type { BugSpec, ProjectSpec } from '../../manifest/types.ts';
import type { Bench } from '../bench/bench.ts';
import { type Bug, type Project, placeBug } from '../bench/project.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import { readDockerfile } from './image.ts';

/** A bug for a machine that has neither its manifest nor its history. */
export interface PortableBug {
  project: ProjectSpec & Pick<Project, 'dockerfileText'>;
  bug: BugSpec & Pick<Bug, 'name' | 'oracleText'>;
  facts: ResolvedBug;
}

export function toPortable(bug: Bug, resolved: ResolvedBug): PortableBug {
  const {
    bench: _bench,
    project: _project,
    mirror: _mirror,
    proofs: _proofs,
    label: _label,
    ...spec
  } = bug;
  const { id, title, localOnly, leaveOut, tools, image, settings } = bug.project;
  const project = {
    id,
    title,
    localOnly,
    leaveOut,
    tools,
    image,
    dockerfileText: readDockerfile(bug.project),
    settings,
    repo: 'https://example.invalid',
    repoEnvs: [],
  };
  return { project, bug: spec, facts: resolved };
}

/** The bug in another bench. Its mirror is empty until `unpackTrees`. */
export function fromPortable(bench: Bench, { project, bug }: PortableBug): Bug {
  const mirror = new Mirror(join(bench.cache, 'mirrors', `${project.id}.git`));
  const manifestPath = join(bench.root, 'manifest.yaml');
  return placeBug({ ...project, bench, mirror, manifestPath, bugs: [], warnings: [] }, bug);
}

export function treesOf({ baseline, fix, reference, installs }: ResolvedBug): string[] {
  return [
    baseline,
    fix,
    reference,
    ...Object.values(installs).flatMap((plan) => plan.work?.tree ?? []),
  ];
}

/** The same trees give the same bytes, however the mirror stores them. */
export function packTrees(mirror: Mirror, resolved: ResolvedBug): Promise<Buffer> {
  const flags = ['--quiet', '--revs', '--stdout', '--no-reuse-object', '--window=0', '--threads=1'];
  return mirror.run(['pack-objects', ...flags], { input: `${treesOf(resolved).join('\n')}\n` });
}

export async function unpackTrees(mirror: Mirror, pack: Buffer): Promise<void> {
  if (!mirror.exists) await mirror.createEmpty();
  await mirror.run(['index-pack', '--stdin'], { input: pack });
}
