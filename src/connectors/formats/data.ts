// Edits as they apply to parsed data: the reference that spliced text is checked against.
import { isDeepStrictEqual } from 'node:util';
import type { DataPath, Edit, Json } from './format';

type Container = Record<string | number, unknown>;

/** The data after an edit. Only the containers on the edit's path are copied. */
export function applyToData(data: unknown, edit: Edit): unknown {
  if (edit.kind === 'append') {
    const array = valueAt(data, edit.path);
    if (!Array.isArray(array)) throw new Error(`${pathName(edit.path)} is not a list`);
    return withValue(data, edit.path, [...array, edit.value]);
  }
  const key = edit.path.at(-1);
  const parent = valueAt(data, edit.path.slice(0, -1));
  const fits = Array.isArray(parent)
    ? typeof key === 'number' && key in parent
    : isTable(parent) && typeof key === 'string';
  if (!fits) throw new Error(`there is no place for ${pathName(edit.path)}`);
  return withValue(data, edit.path, edit.kind === 'set' ? edit.value : undefined);
}

export function valueAt(data: unknown, path: DataPath): unknown {
  return path.reduce((value, key) => (isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined), data);
}

/** The members of a map or the items of a list. Any other value has none. */
export function membersOf(value: unknown): [string | number, unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isTable(value) ? Object.entries(value) : [];
}

/** The value as it stands under these keys, with a map for each. */
export function nestedUnder(keys: readonly string[], value: Json): Json {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

/** Node's own deep comparison takes longer than parsing does. */
export function isSameData(a: unknown, b: unknown): boolean {
  if (!isContainer(a) || !isContainer(b)) return Object.is(a, b) || isDeepStrictEqual(a, b);
  const keys = Object.keys(a);
  if (Array.isArray(a) !== Array.isArray(b)) return false;
  return (
    keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && isSameData(a[key], b[key]))
  );
}

/** Drops the empty containers that `path` runs through, innermost first. */
export function withoutEmptyParents(data: unknown, path: DataPath): unknown {
  const parentPath = path.slice(0, -1);
  if (typeof parentPath.at(-1) !== 'string') return data;
  const parent = valueAt(data, parentPath);
  const isEmpty = isContainer(parent) && Object.keys(parent).length === 0;
  return withoutEmptyParents(isEmpty ? withValue(data, parentPath, undefined) : data, parentPath);
}

export function nestsDeeperThan(data: unknown, levels: number): boolean {
  return isContainer(data) && (levels === 0 || Object.values(data).some((item) => nestsDeeperThan(item, levels - 1)));
}

export function isTable(value: unknown): value is { readonly [key: string]: Json } {
  return isContainer(value) && !Array.isArray(value);
}

/** Whether `path` is `prefix` or lies under it. */
export function isWithin(path: DataPath, prefix: DataPath): boolean {
  return prefix.length <= path.length && prefix.every((key, index) => key === path[index]);
}

export function pathName(path: DataPath): string {
  return path.length === 0 ? 'the top level' : JSON.stringify(path.join('.'));
}

/** An undefined value takes the member out. */
function withValue(data: unknown, [key, ...rest]: DataPath, value: unknown): unknown {
  if (key === undefined) return value;
  const child = withValue(valueAt(data, [key]), rest, value);
  if (Array.isArray(data)) return data.toSpliced(Number(key), 1, ...(child === undefined ? [] : [child]));
  // A computed key defines `__proto__` as data, where an assignment would change the prototype.
  const copy = { ...(data as Container), [key]: child };
  if (child === undefined) delete copy[key];
  return copy;
}

function isContainer(value: unknown): value is Container {
  return typeof value === 'object' && value !== null && !(value instanceof Date);
}
