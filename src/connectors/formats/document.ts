import { applyToData, isSameData, membersOf, nestsDeeperThan, pathName, valueAt, withoutEmptyParents } from './data';
import { type ConfigDocument, ConfigSyntaxError, type Edit, type FormatName } from './format';
import { json, jsonc } from './json';
import { json5 } from './json5';
import { withPlainCause } from './plainCauses';
import { lineNumberAt } from './splices';
import type { Addition, Syntax } from './syntax';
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
  let lineOf: ConfigDocument['lineOf'] | undefined;
  return {
    text: bom + body,
    data,
    lineOf(path): number {
      lineOf ??= lineFinder(syntax, body);
      return lineOf(path);
    },
    edit(edits): ConfigDocument {
      let [edited, expected] = [body, data];
      for (const rest = [...edits]; rest.length > 0; ) {
        // Each edit costs a pass over the file, so those that only add share one.
        const additions = leadingAdditions(expected, rest);
        const count = additions.flatMap(({ members }) => members).length;
        const atOnce = count > 1 ? syntax.addAll?.(edited, additions) : undefined;
        for (const edit of rest.splice(0, atOnce === undefined ? 1 : count)) {
          if (edit.kind === 'remove' && valueAt(expected, edit.path) === undefined) continue;
          expected = applyToData(expected, edit);
          edited = atOnce ?? syntax.apply(edited, edit);
        }
      }
      const actual = edited === body ? data : reparse(syntax, edited);
      verify(syntax, actual, expected, edits);
      return documentOf(syntax, bom, edited, actual);
    },
  };
}

/** Lines are mostly asked for in order, so each count goes on from the last. */
function lineFinder(syntax: Syntax, body: string): ConfigDocument['lineOf'] {
  const offsetOf = syntax.offsetsIn(body);
  const top = { offset: 0, line: 1 };
  let last = top;
  return (path) => {
    const offset = offsetOf(path);
    const from = last.offset <= offset ? last : top;
    last = { offset, line: from.line - 1 + lineNumberAt(body, offset, from.offset) };
    return last.line;
  };
}

/** The edits up to the first that does anything but add to a map or list which has members already. */
function leadingAdditions(data: unknown, edits: readonly Edit[]): Addition[] {
  const byContainer = new Map<string, Addition>();
  for (const edit of edits) {
    const [path, key] = edit.kind === 'append' ? [edit.path] : [edit.path.slice(0, -1), edit.path.at(-1)];
    const container = valueAt(data, path);
    const { members = [] } = byContainer.get(JSON.stringify(path)) ?? {};
    const isNew = [...membersOf(container), ...members].every(([name]) => key === undefined || name !== key);
    const fits = Array.isArray(container) ? key === undefined : typeof key === 'string';
    if (edit.kind === 'remove' || typeof key === 'number' || !fits || !isNew || membersOf(container).length === 0)
      break;
    byContainer.set(JSON.stringify(path), { path, members: [...members, [key, edit.value]] });
  }
  return [...byContainer.values()].sort((a, b) => b.path.length - a.path.length);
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
    if (error instanceof ConfigSyntaxError) throw withPlainCause(error, text);
    // A parser that recurses runs out of stack before the depth can be measured.
    if (!(error instanceof RangeError)) throw error;
  }
  throw new ConfigSyntaxError(`values are nested deeper than the limit of ${MAX_DEPTH} levels`, 1);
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
  if (isSameData(comparable(actual), comparable(expected))) return;
  const names = new Set(edits.map(({ path }) => pathName(path)));
  throw new Error(`${[...names].join(', ')} cannot be edited without changing something else in the file`);
}
