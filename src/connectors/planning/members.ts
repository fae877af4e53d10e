import { isTable } from '../formats/data';

/** The members of a map or the items of a list. Any other value has none. */
export function membersOf(value: unknown): [string | number, unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isTable(value) ? Object.entries(value) : [];
}
