import type { Step, Trail } from './steps';

/** Something that several sessions did. */
export interface Pattern {
  /** Names it, whatever the arguments were. */
  readonly key: readonly string[];
  /** As the latest session did them. A fix ends with the command that then passed. */
  readonly steps: readonly Step[];
  /** Of a fix. */
  readonly failure?: Step;
  /** Newest first. */
  readonly trails: readonly Trail[];
}

/** Whether `whole` has all of `part` in that order, with or without others between. */
export function isSubsequence(part: readonly string[], whole: readonly string[]): boolean {
  let found = 0;
  for (const each of whole) if (each === part[found]) found++;
  return found === part.length;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function trailsOf(places: readonly { readonly trail: Trail }[]): Trail[] {
  return [...new Set(places.map(({ trail }) => trail))];
}
