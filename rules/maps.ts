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
