/** Computes once for each object. A bug's ten thousand cells all ask the same of it. */
export function memoize<Subject extends object, Value>(
  compute: (subject: Subject) => Value,
): (subject: Subject) => Value {
  const values = new WeakMap<Subject, Value>();
  return (subject) => {
    if (!values.has(subject)) values.set(subject, compute(subject));
    return values.get(subject) as Value;
  };
}

/** The value at `key`, made and kept if there is none yet. */
export function getOrAdd<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}

/** As Map.groupBy, which Node 20 lacks. */
export function groupBy<Item, Group>(
  items: Item[],
  groupOf: (item: Item) => Group,
): Map<Group, Item[]> {
  const groups = new Map<Group, Item[]>();
  for (const item of items) getOrAdd(groups, groupOf(item), () => []).push(item);
  return groups;
}
