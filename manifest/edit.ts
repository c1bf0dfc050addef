import { type Document, isMap, isSeq, parseDocument, type YAMLMap, type YAMLSeq } from 'yaml';

/** Keys and values of a bug as the manifest spells them. Undefined removes a key. */
export type BugEntry = Record<string, string | object | undefined>;

/**
 * Every value stays text, so that a commit id such as 0350e12 is written back as it was. Comments
 * are kept.
 */
function edit(text: string, change: (bugs: YAMLSeq, document: Document) => void): string {
  const document: Document = parseDocument(text, { schema: 'failsafe' });
  if (!isSeq(document.get('bugs'))) document.set('bugs', document.createNode([]));
  const bugs = document.get('bugs') as YAMLSeq;
  if (bugs.items.length === 0) bugs.flow = false;
  change(bugs, document);
  const edited = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return text.includes('\r\n') ? edited.replace(/\r?\n/g, '\r\n') : edited;
}

export function withBugAdded(text: string, entry: BugEntry): string {
  return edit(text, (bugs, document) =>
    bugs.add(Object.assign(document.createNode(entry), { spaceBefore: bugs.items.length > 0 })),
  );
}

export function withBugChanged(text: string, id: string, changes: BugEntry): string {
  return edit(text, (bugs) => {
    const bug = bugs.items.filter((item) => isMap(item)).find((item) => item.get('id') === id);
    for (const [key, value] of Object.entries(changes)) {
      if (value === undefined) bug?.delete(key);
      else bug?.set(key, value);
    }
  });
}

/** A comment above the bug may head those after it too, so it passes to the next. */
export function withBugRemoved(text: string, id: string): string {
  return edit(text, (bugs) => {
    const index = bugs.items.findIndex((item) => isMap(item) && item.get('id') === id);
    if (index < 0) return;
    const [removed] = bugs.items.splice(index, 1) as YAMLMap[];
    const next = bugs.items[index] as YAMLMap | undefined;
    const joined = (...comments: (string | null | undefined)[]): string | undefined =>
      comments.filter(Boolean).join('\n') || undefined;
    if (next) next.commentBefore = joined(removed?.commentBefore, next.commentBefore);
    else bugs.comment = joined(removed?.commentBefore, bugs.comment);
  });
}
