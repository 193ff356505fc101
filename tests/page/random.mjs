/** Seeded choices, so that a failure comes back on every run. */
export function randomFrom(seed) {
  let state = Math.imul(seed + 1, 2654435761) >>> 0;
  const below = limit => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  const pick = items => items[below(items.length)];
  const shuffled = items =>
    items
      .map(item => [below(1e9), item])
      .sort(([left], [right]) => left - right)
      .map(([, item]) => item);
  return { below, pick, shuffled, times: (count, make) => Array.from({ length: count }, (_, at) => make(at)) };
}

/** Runs a property on 300 seeds, and names the one that fails. */
export function forManySeeds(property) {
  for (let seed = 0; seed < 300; seed++) {
    try {
      property(randomFrom(seed));
    } catch (error) {
      throw new Error(`with the seed ${seed}`, { cause: error });
    }
  }
}
