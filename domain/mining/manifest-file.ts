import { writeAtomic } from '../../cache/files.ts';
import { readUserText } from '../../manifest/read-text.ts';
import { shownPath } from '../bench/bench.ts';
import type { Project } from '../bench/project.ts';

export function readManifestText({ bench, manifestPath }: Project): string {
  return readUserText(manifestPath, shownPath(bench, manifestPath));
}

/** Starts from what is on disk now, since the user may be editing it too. */
export function editManifest(project: Project, change: (text: string) => string): void {
  writeAtomic(project.manifestPath, change(readManifestText(project)));
}
