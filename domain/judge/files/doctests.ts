import { posix } from 'node:path';
import { syntaxFor } from '../../../adapters/ecosystems/index.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import {
  type Doc,
  endsWithPath,
  replaceSpans,
  type Token,
} from '../../../adapters/syntax/syntax.ts';
import { withFileTree } from '../../../adapters/syntax/tree-sitter.ts';
import { type Edits, textFile } from '../../../adapters/system/folders.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import type { Proof } from '../../evidence/documents.ts';
import { pathsOf } from './roles.ts';

/** As pytest and rustdoc name the document that a test is in. */
const DOCUMENT_IN_ID = /[^\s:]+\.(?:md|rst|txt)(?=::| -)/;

type ReadDoc = Doc & Token & { path: string; hasTest: boolean };

/**
 * Gives each item that the baseline has a doctest for the documentation that it has with the real
 * fix, in whichever file `edits` now have it.
 */
export async function restoreDoctests(
  repository: Repository,
  edits: Edits,
  { baseline, reference }: { baseline: string; reference: string },
): Promise<void> {
  const ofFix = pathsOf(await repository.changes(baseline, reference));
  const paths = [...new Set([...edits.keys(), ...ofFix])].filter(
    (path) => syntaxFor(path)?.doctests,
  );
  const originals = await repository.texts(baseline, paths);
  const hasMarker = [...originals].some(([path, text]) => holdsDoctest(path, text));
  if (!hasMarker) return;

  const texts = new Map(paths.map((path) => [path, textOf(path, edits, originals)]));
  const [before, own] = [await readAllDocs(originals), await readAllDocs(texts)];
  const wanted = await readAllDocs(await repository.texts(reference, paths));
  const moved = own.filter((doc) => !findSame(before, doc));
  const replacements = before.flatMap((doc) => {
    const donor = doc.hasTest ? findSame(wanted, doc) : undefined;
    const place = donor && (findSame(own, doc) ?? takeMoved(moved, doc));
    if (!place || place.text === donor.text) return [];
    return { ...place, text: donor.text + (place.text === '' ? place.separator : '') };
  });
  for (const path of pathsOf(replacements)) {
    const spans = replacements.filter((one) => one.path === path);
    edits.set(path, textFile(replaceSpans(texts.get(path) ?? '', spans), edits.get(path)?.mode));
  }
}

/** The documents that `tree` has otherwise than the real fix, and that the runner found tests in. */
export async function findTestedDocuments(
  { mirror }: Bug,
  { reference }: ResolvedBug,
  tree: string,
  { pass_to_pass }: Proof,
): Promise<string[]> {
  const changed = [...pathsOf(await mirror.changes(reference, tree))];
  const named = pass_to_pass.flatMap((id) => id.match(DOCUMENT_IN_ID) ?? []);
  return changed.filter((path) => named.some((name) => endsWithPath(path, posix.normalize(name))));
}

/** A file's documentation, item by item. An item that is declared twice is numbered. */
export function readDocs(path: string, text: string): Promise<ReadDoc[]> {
  const doctests = syntaxFor(path)?.doctests;
  if (!doctests) return Promise.resolve([]);
  return withFileTree(path, text, (root) => {
    const counts = new Map<string, number>();
    return doctests.findDocs(root).map((doc) => {
      counts.set(doc.item, (counts.get(doc.item) ?? 0) + 1);
      const own = text.slice(doc.start, doc.end);
      const item = `${doc.item} ${counts.get(doc.item)}`;
      return { ...doc, path, item, text: own, hasTest: holdsDoctest(path, own) };
    });
  });
}

async function readAllDocs(texts: Map<string, string>): Promise<ReadDoc[]> {
  return (await Promise.all([...texts].map(([path, text]) => readDocs(path, text)))).flat();
}

function holdsDoctest(path: string, text: string): boolean {
  const marker = syntaxFor(path)?.doctests?.marker;
  return marker !== undefined && text.includes(marker);
}

function textOf(path: string, edits: Edits, originals: Map<string, string>): string {
  return (edits.has(path) ? edits.get(path)?.content.toString() : originals.get(path)) ?? '';
}

function findSame(docs: ReadDoc[], { path, item }: ReadDoc): ReadDoc | undefined {
  return docs.find((doc) => doc.item === item && doc.path === path);
}

/** Of several items of one name, that with the same documentation is the one. */
function takeMoved(moved: ReadDoc[], { item, text }: ReadDoc): ReadDoc | undefined {
  const namesakes = moved.filter((doc) => doc.item === item);
  const found = namesakes.find((doc) => doc.text === text) ?? namesakes[0];
  return found && moved.splice(moved.indexOf(found), 1)[0];
}
