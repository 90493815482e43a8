/** One item for each key: the last, at the place of the first. */
export function distinctBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** `flatMap`, waiting for each item in turn. */
export async function flatMapAsync<Item, Result>(
  items: Iterable<Item>,
  map: (item: Item) => Promise<readonly Result[]>,
): Promise<Result[]> {
  const results: (readonly Result[])[] = [];
  for (const item of items) results.push(await map(item));
  return results.flat();
}

/** `filter`, waiting for each item in turn. */
export function filterAsync<Item>(items: Iterable<Item>, keeps: (item: Item) => Promise<boolean>): Promise<Item[]> {
  return flatMapAsync(items, async (item) => ((await keeps(item)) ? [item] : []));
}
