import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { parseDocument, type YAMLSeq } from 'yaml';
import { copyFolder } from '../../../adapters/system/folders.ts';
import { digestOf, sha256 } from '../../../cache/digest.ts';
import { readText, writeAtomic } from '../../../cache/files.ts';
import { openBench } from '../../../domain/bench/bench.ts';
import type { Project } from '../../../domain/bench/project.ts';
import { loadProjects } from '../../../domain/bench/projects.ts';
import { besideManifest, findSource } from '../../../domain/bench/source.ts';
import { InputError } from '../../../manifest/input-error.ts';

/** Holds the digest of the build that gave the stored verdicts. */
const BUILD_FILE = 'measured-build';

/** These attempts are made from the real fix, so the audit is right that they have seen it. */
const WAIVED = [
  'weak-prompt',
  'needs-review',
  'fix-sha',
  'fix-lines',
  'fix-path',
  'oracle-title',
  'oracle-text',
  'fix-in-dependency',
];

/**
 * Makes `work` a bench with the projects of `original` and a copy of its cache, and with attempts
 * of its own.
 */
export async function prepareWorkBench(original: string, work: string): Promise<void> {
  const bench = openBench(original, { readOnly: true });
  const projects = await loadProjects(bench, {});
  claimFolder(work);
  rmSync(join(work, 'projects'), { recursive: true, force: true });
  for (const project of projects) await copyProject(project, join(work, 'projects', project.id));
  const cache = join(work, '.artifacts/cache');
  if (existsSync(cache) || !existsSync(bench.cache)) return;
  await copyFolder(bench.cache, `${cache}.partial`);
  renameSync(`${cache}.partial`, cache);
}

/** Projects and verdicts are deleted there, so it must never be somebody's bench. */
function claimFolder(work: string): void {
  if (existsSync(join(work, BUILD_FILE))) return;
  if (existsSync(work) && readdirSync(work).length > 0)
    throw new InputError(`${work} holds other files. Give --work a new or empty folder.`);
  writeAtomic(join(work, BUILD_FILE), '');
}

async function copyProject(project: Project, folder: string): Promise<void> {
  const manifest = parseDocument(readFileSync(project.manifestPath, 'utf8'), {
    schema: 'failsafe',
  });
  const set = (key: string, value: unknown): void => manifest.setIn(['project', key], value);
  set('repo', await findSource(project));
  for (const key of ['local_only', 'repo_subdir']) manifest.deleteIn(['project', key]);
  const tools = project.tools.map((path) => besideManifest(project, path));
  if (tools.length > 0) set('tools', tools);
  for (const index of (manifest.get('bugs') as YAMLSeq).items.keys()) {
    manifest.deleteIn(['bugs', index, 'needs_review']);
    manifest.setIn(['bugs', index, 'audit_allow'], [...WAIVED]);
  }
  cpSync(dirname(project.manifestPath), folder, { recursive: true });
  writeAtomic(join(folder, 'manifest.yaml'), manifest.toString());
}

/** A change to the judge counts at once, though no rule's version has been raised for it yet. */
export function forgetVerdictsOfOtherBuilds(work: string, program: string): void {
  const files = glob.sync('**', { cwd: dirname(program), absolute: true }).sort();
  const build = digestOf(files.map((path) => sha256(readFileSync(path))));
  const stamp = join(work, BUILD_FILE);
  if (readText(stamp) === build) return;
  const judged = ['attempts/*/*/*/t*/*/verdict*', 'cache/records/inspect/*'];
  for (const path of glob.sync(judged, { cwd: join(work, '.artifacts'), absolute: true }))
    rmSync(path);
  writeAtomic(stamp, build);
}
