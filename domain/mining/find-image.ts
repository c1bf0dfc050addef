import { posix } from 'node:path';
import type { Repository } from '../../adapters/git/repository.ts';

const DEVCONTAINERS = ['.devcontainer/devcontainer.json', '.devcontainer.json'];
const DOCKERFILES = ['.devcontainer/Dockerfile', 'Dockerfile', 'Containerfile'];

/** Instructions that take files from the repository, or that may fetch it. */
const READ_REPOSITORY = [
  /^\s*COPY\s(?!.*(--from=|<<))/im,
  /^\s*ADD\s(?!.*(https?:\/\/|<<))/im,
  /^\s*ADD\s.*\.git\b/im,
  /--mount=(?!\S*(from=|type=(cache|tmpfs|secret|ssh)))/,
  /\bgit\s+(clone|fetch|pull)\b/,
];

/** What a repository offers for its containers. */
export interface FoundImage {
  image?: string;
  /** The text of a Dockerfile that needs no other file. */
  dockerfile?: string;
  /** Says where it was found, or why it cannot be used. */
  note?: string;
}

interface Devcontainer {
  image?: string;
  build?: { dockerfile?: string };
}

export async function findOwnImage(repository: Repository, commit: string): Promise<FoundImage> {
  const [[path, text] = []] = await readPresent(repository, commit, DEVCONTAINERS);
  const { parse } = await import('jsonc-parser');
  const { image, build }: Devcontainer = parse(text ?? '{}') ?? {};
  if (image && /^\w[^\s$]*$/.test(image))
    return { image, note: `Containers will use the image that ${path} names.` };
  const named =
    path && build?.dockerfile ? [posix.join(posix.dirname(path), build.dockerfile)] : [];
  const [found] = await readPresent(repository, commit, [...named, ...DOCKERFILES]);
  return found ? offerDockerfile(...found) : {};
}

export function offerDockerfile(path: string, dockerfile: string): FoundImage {
  if (!READ_REPOSITORY.some((pattern) => pattern.test(dockerfile)))
    return { dockerfile, note: `Containers will use a copy of ${path}.` };
  const problem = `${path} may copy the repository, with its fixes, so containers will use a stock image.`;
  return {
    note: `${problem} To use it, save it beside the manifest without those lines, and set project.dockerfile.`,
  };
}

/** The path and text of those that exist, in the order given. */
async function readPresent(
  repository: Repository,
  commit: string,
  paths: string[],
): Promise<[string, string][]> {
  const blobs = await repository.blobs(paths.map((path) => `${commit}:${path}`));
  return paths.flatMap((path, index) => (blobs[index] ? [[path, blobs[index].toString()]] : []));
}
