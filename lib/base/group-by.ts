/** `Map.groupBy`, which Node 20 lacks. Quickest where neighbours share their key. */
export function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (let start = 0, end = 1; start < items.length; start = end++) {
    const key = keyOf(items[start] as Item);
    while (end < items.length && keyOf(items[end] as Item) === key) end += 1;
    const group = groups.get(key);
    if (!group) groups.set(key, items.slice(start, end));
    else for (let at = start; at < end; at += 1) group.push(items[at] as Item);
  }
  return groups;
}
