import { settingsFileFor } from '../../../adapters/ecosystems/index.ts';
import type { SettingsFile } from '../../../adapters/ecosystems/settings.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import { type Edits, textFile } from '../../../adapters/system/folders.ts';

/**
 * Gives each file that is protected by key the test settings that it has with the real fix, and
 * keeps the rest of it. Returns the paths whose settings the patch had changed in its own way.
 */
export async function restoreSettings(
  repository: Repository,
  edits: Edits,
  trees: { baseline: string; reference: string },
): Promise<string[]> {
  const ofFix = (await repository.changes(trees.baseline, trees.reference)).map(({ path }) => path);
  const paths = [...new Set([...edits.keys(), ...ofFix])].filter((path) => settingsFileFor(path));
  const before = await repository.texts(trees.baseline, paths);
  const after = await repository.texts(trees.reference, paths);
  const overruled: string[] = [];
  for (const path of paths) {
    const versions = { baseline: before.get(path), reference: after.get(path) };
    if (await restoreFile(path, edits, versions)) overruled.push(path);
  }
  return overruled;
}

async function restoreFile(
  path: string,
  edits: Edits,
  versions: { baseline?: string; reference?: string },
): Promise<boolean> {
  const { withSettingsOf } = settingsFileFor(path) as SettingsFile;
  const { baseline, reference = '' } = versions;
  const text = edits.has(path) ? edits.get(path)?.content.toString() : baseline;
  // A file may be deleted, unless it holds test settings.
  if (text === undefined)
    return (
      reference !== '' && (await withSettingsOf(reference, '')) !== reference && edits.delete(path)
    );
  if (text === reference) return false;
  const restored = await withSettingsOf(text, reference);
  if (restored === text) return false;
  const keptBaselines = text === baseline || (await withSettingsOf(text, baseline ?? '')) === text;
  if (restored !== undefined) edits.set(path, textFile(restored));
  else if (!keptBaselines) edits.delete(path);
  return !keptBaselines;
}
