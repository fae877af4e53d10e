import { isTable } from './data';
import type { DataPath, Json } from './format';

/** Writes a value on one line. */
export function renderToml(value: Json): string {
  if (value === null) throw new Error('TOML has no null');
  if (typeof value === 'string') return quote(value);
  if (Array.isArray(value)) return `[${value.map(renderToml).join(', ')}]`;
  if (typeof value === 'number' && !Number.isSafeInteger(value) && Number.isInteger(value))
    return value.toExponential();
  if (typeof value !== 'object') return String(value);
  const pairs = Object.entries(value).map(([key, item]) => renderPair([key], item));
  return pairs.length === 0 ? '{}' : `{ ${pairs.join(', ')} }`;
}

export function renderPair(key: DataPath, value: Json): string {
  return `${renderKey(key)} = ${renderToml(value)}`;
}

/** A line for each value that is not a table. */
export function dottedLines(key: DataPath, value: Json): string[] {
  if (!isTable(value) || Object.keys(value).length === 0) return [renderPair(key, value)];
  return Object.entries(value).flatMap(([name, item]) => dottedLines([...key, name], item));
}

/** A table and its sub-tables, each after a blank line. A path that ends in an index is an array's element. */
export function sectionLines(path: DataPath, table: { readonly [key: string]: Json }): string[] {
  const entries = Object.entries(table);
  const pairs = entries.flatMap(([key, value]) => (isTable(value) ? [] : [renderPair([key], value)]));
  const sections = entries.flatMap(([key, value]) => (isTable(value) ? sectionLines([...path, key], value) : []));
  if (typeof path.at(-1) === 'number') return ['', `[[${renderKey(path)}]]`, ...pairs, ...sections];
  // The headers of its sub-tables are enough to define a table that holds nothing else.
  if (pairs.length === 0 && sections.length > 0) return sections;
  return ['', `[${renderKey(path)}]`, ...pairs, ...sections];
}

/** A key names no index: it always means the latest element of an array of tables. */
function renderKey(path: DataPath): string {
  return path
    .filter((key) => typeof key === 'string')
    .map((key) => (/^[\w-]+$/.test(key) ? key : quote(key)))
    .join('.');
}

function quote(text: string): string {
  return JSON.stringify(text).replaceAll('\x7f', '\\u007f');
}
