import { join } from 'node:path';
import { openBench } from '../../domain/bench/bench.ts';
import { projectFrom, readManifest } from '../../domain/bench/project.ts';
import { updateMirror } from '../../domain/environment/mirror.ts';
import { Repo, scratch } from './repo.ts';

/** A project with no settings, on a repository of one commit. A file that is not text is written as JSON. */
export async function projectOf(files, options = {}) {
  const repo = new Repo();
  const texts = Object.entries(files).map(([path, content]) => [
    path,
    typeof content === 'string' ? content : JSON.stringify(content, null, 1),
  ]);
  const head = repo.commit(Object.fromEntries(texts));
  const bench = openBench(scratch(), options);
  const text = JSON.stringify({ project: { id: 'app', repo: repo.folder }, bugs: [] });
  const project = projectFrom(
    bench,
    await readManifest(text, 'manifest.yaml'),
    join(bench.root, 'manifest.yaml'),
  );
  await updateMirror(project, new AbortController().signal);
  return { project, head };
}
