import { isDeepStrictEqual } from 'node:util';
import { applyToData, isTable, nestsDeeperThan, pathName, valueAt, withoutEmptyParents } from './data';
import { type ConfigDocument, ConfigSyntaxError, type Edit, type FormatName, type Json } from './format';
import { json, jsonc } from './json';
import { json5 } from './json5';
import { lineNumberAt } from './splices';
import type { Syntax } from './syntax';
import { toml } from './toml';
import { yaml } from './yaml';

const SYNTAXES: Record<FormatName, Syntax> = { json, jsonc, json5, toml, yaml };
const BOM = '\uFEFF';
const MAX_DEPTH = 200;

/** Throws a ConfigSyntaxError if the text is not valid in its format. */
export function openDocument(format: FormatName, text: string): ConfigDocument {
  const syntax = SYNTAXES[format];
  const bom = text.startsWith(BOM) ? BOM : '';
  const body = text.slice(bom.length);
  return documentOf(syntax, bom, body, parse(syntax, body));
}

function documentOf(syntax: Syntax, bom: string, body: string, data: unknown): ConfigDocument {
  return {
    text: bom + body,
    data,
    lineOf: (path) => lineNumberAt(body, syntax.offsetOf(body, path)),
    edit(edits): ConfigDocument {
      const atOnce = addedAtOnce(syntax, body, data, edits);
      let edited = atOnce ?? body;
      let expected = data;
      for (const edit of edits) {
        if (edit.kind === 'remove' && valueAt(expected, edit.path) === undefined) continue;
        expected = applyToData(expected, edit);
        if (atOnce === undefined) edited = syntax.apply(edited, edit);
      }
      const actual = edited === body ? data : reparse(syntax, edited);
      verify(syntax, actual, expected, edits);
      return documentOf(syntax, bom, edited, actual);
    },
  };
}

/** Each edit costs a pass over the file, so those that only add members to one map share one. */
function addedAtOnce(syntax: Syntax, body: string, data: unknown, edits: readonly Edit[]): string | undefined {
  const parent = edits[0]?.path.slice(0, -1) ?? [];
  const map = valueAt(data, parent);
  if (edits.length < 2 || !isTable(map) || Object.keys(map).length === 0) return undefined;
  const members = new Map<string, Json>();
  for (const edit of edits) {
    const key = String(edit.path.at(-1));
    if (edit.kind !== 'set' || Object.hasOwn(map, key) || !isDeepStrictEqual(edit.path, [...parent, key]))
      return undefined;
    members.set(key, edit.value);
  }
  return syntax.addMembers?.(body, parent, [...members]);
}

function parse(syntax: Syntax, text: string): unknown {
  if (text.length > syntax.maxMegabytes * 1e6) {
    throw new ConfigSyntaxError(`the file is larger than the limit of ${syntax.maxMegabytes} MB`, 1);
  }
  if (text.includes('\0')) {
    const cause = 'the file holds null characters: it is damaged, or saved as UTF-16 and not UTF-8';
    throw new ConfigSyntaxError(cause, lineNumberAt(text, text.indexOf('\0')));
  }
  try {
    const data = syntax.parse(text);
    if (!nestsDeeperThan(data, MAX_DEPTH)) return data;
  } catch (error) {
    if (error instanceof ConfigSyntaxError) throw mergeConflict(text) ?? error;
    // A parser that recurses runs out of stack before the depth can be measured.
    if (!(error instanceof RangeError)) throw error;
  }
  throw new ConfigSyntaxError(`values are nested deeper than the limit of ${MAX_DEPTH} levels`, 1);
}

/** A parser would report a conflict only by its symptoms. */
function mergeConflict(text: string): ConfigSyntaxError | undefined {
  const marker = text.search(/^(?:<{7}|>{7})(?: |$)/m);
  if (marker === -1) return undefined;
  return new ConfigSyntaxError('a merge conflict marker was left in the file', lineNumberAt(text, marker));
}

/** Text that we broke is not the user's syntax error, so it gives no data instead of that error. */
function reparse(syntax: Syntax, text: string): unknown {
  try {
    return syntax.parse(text);
  } catch (error) {
    if (error instanceof ConfigSyntaxError) return undefined;
    throw error;
  }
}

function verify(syntax: Syntax, actual: unknown, expected: unknown, edits: readonly Edit[]): void {
  const removed = syntax.hasImplicitParents ? edits.filter(({ kind }) => kind === 'remove') : [];
  const comparable = (data: unknown): unknown => removed.map(({ path }) => path).reduce(withoutEmptyParents, data);
  if (isDeepStrictEqual(comparable(actual), comparable(expected))) return;
  const names = new Set(edits.map(({ path }) => pathName(path)));
  throw new Error(`${[...names].join(', ')} cannot be edited without changing something else in the file`);
}
