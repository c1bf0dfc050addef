import { type Edits, FILE_MODE, type FileContent, parentsOf } from '../../adapters/folders.ts';
import { InputError } from '../../manifest/input-error.ts';
import type { Bug } from '../bench/project.ts';
import type { Facts } from '../inspect.ts';
import { configurationMatcher, testMatcher } from './layout.ts';

/** What to lay over a clean baseline to get the tree that is tested. */
export interface Composition {
  edits: Edits;
  /** Protected paths whose changes were dropped. */
  ignored: string[];
  /** Where the oracle now is. */
  oracleFiles: string[];
}

/** Takes the changes in `tree` except those to protected paths, and lays in the oracle. */
export async function composeTree(bug: Bug, facts: Facts, tree: string): Promise<Composition> {
  const edits = await bug.project.mirror.edits(facts.baseline, tree);
  const fromFix = await oracleFromFix(bug, facts);
  const oracleFiles = [...fromFix.keys(), ...(bug.oracle.file ? [bug.oracle.file.target] : [])];
  const isProtected = await protection(bug, facts, oracleFiles);
  const ignored = [...edits.keys()].filter(isProtected).sort();
  for (const path of ignored) edits.delete(path);
  for (const [path, file] of fromFix) edits.set(path, file);
  await layStandaloneOracle(bug, facts, edits);
  return { edits, ignored, oracleFiles };
}

async function protection(bug: Bug, facts: Facts, oracleFiles: string[]): Promise<(path: string) => boolean> {
  const changes = await bug.project.mirror.changes(facts.baseline, facts.reference);
  const changedByFix = new Set(changes.map(({ path }) => path));
  const isTest = testMatcher(bug.settings);
  const isConfiguration = configurationMatcher(bug.settings);
  // A file or link in place of one of its folders would send the oracle elsewhere.
  const oraclePlaces = new Set([...oracleFiles, ...oracleFiles.flatMap(parentsOf)]);
  return (path) => {
    if (changedByFix.has(path)) return false;
    const isBelowOracle = oracleFiles.some((file) => path.startsWith(`${file}/`));
    return isTest(path) || isConfiguration(path) || oraclePlaces.has(path) || isBelowOracle;
  };
}

/** The fix's own version of each file that `oracle_from_fix` names, or that lies in a folder that it names. */
export async function oracleFromFix(bug: Bug, facts: Facts): Promise<Map<string, FileContent>> {
  const { mirror } = bug.project;
  const entries = bug.oracle.fromFix.length > 0 ? await mirror.list(facts.fix) : [];
  const chosen = bug.oracle.fromFix.flatMap((name) => {
    const found = entries.filter(({ path }) => path === name || path.startsWith(`${name}/`));
    if (found.length > 0) return found;
    const remedy = 'In oracle_from_fix, give paths from the top of the repository.';
    throw new InputError(`${bug.where}: the fix commit of ${bug.id} has no ${name}. ${remedy}`);
  });
  return mirror.files(chosen);
}

async function layStandaloneOracle(bug: Bug, facts: Facts, edits: Edits): Promise<void> {
  if (!bug.oracle.file) return;
  const { target, inject } = bug.oracle.file;
  const [original] = await bug.project.mirror.blobs([`${facts.baseline}:${target}`]);
  const existing = inject === 'append' ? (edits.get(target)?.content ?? original) : undefined;
  const separator = existing?.length && existing.at(-1) !== 0x0a ? '\n' : '';
  const content = Buffer.concat([existing ?? Buffer.alloc(0), Buffer.from(separator + bug.oracleText)]);
  edits.set(target, { mode: FILE_MODE, content });
}
