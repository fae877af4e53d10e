import { parse, TomlError } from 'smol-toml';
import { addItem, removeItem, replaceValue } from './brackets';
import { isTable, isWithin } from './data';
import { ConfigSyntaxError, type DataPath, type Edit, type Json } from './format';
import { applySplices, lineNumberAt, type Span, type Splice } from './splices';
import type { Syntax } from './syntax';
import { type Header, type Outline, outlineOf, type Pair, pairsInside, spanOf } from './tomlOutline';
import { addToSections, removeFromSections, replaceSection } from './tomlSections';
import { renderPair, renderToml } from './tomlText';

export const toml: Syntax = {
  maxMegabytes: 10,
  hasImplicitParents: true,
  parse: parseToml,
  offsetsIn: (text) => offsetAmong.bind(undefined, outlineOf(text).statements),
  apply,
};

function parseToml(text: string): unknown {
  try {
    // The clone turns objects that have no prototype into plain ones.
    return structuredClone(parse(text, { integersAsBigInt: 'asNeeded' }));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new ConfigSyntaxError(causeOf(error), Math.min(error.line, lineNumberAt(text, text.trimEnd().length)));
  }
}

function causeOf(error: TomlError): string {
  // The rest of the message quotes the file, which may hold secrets.
  const cause = error.message.replace(/^Invalid TOML document: |\n.*/gs, '');
  if (cause.includes('redefine')) return 'duplicate key: this table or value is already defined';
  return /unfinished|end of file/.test(cause) ? `a value is never closed, or the file is cut off (${cause})` : cause;
}

function offsetAmong(statements: readonly (Header | Pair)[], path: DataPath): number {
  const holder = holderOf(statements, path);
  if (holder) return offsetAmong(pairsInside(holder), path) || holder.start;
  if (path.length === 0) return 0;
  const within = statements.filter((statement) => isWithin(statement.path, path));
  const found = within.find((statement) => statement.path.length === path.length) ?? within[0];
  return found?.start ?? offsetAmong(statements, path.slice(0, -1));
}

function apply(text: string, edit: Edit): string {
  const outline = outlineOf(text);
  // No element has this index, so the path lies inside the array and names nothing there.
  const path = edit.kind === 'append' ? [...edit.path, -1] : edit.path;
  const holder = innermostHolder(outline.statements, path);
  const existing = (holder ? pairsInside(holder) : outline.statements).filter((item) => isWithin(item.path, path));
  const [first] = existing;
  const spliced = (splices: Splice[]): string => applySplices(text, splices);

  if (!first) {
    if (edit.kind === 'remove') return text;
    return spliced(holder ? addInline(outline, holder, path, edit.value) : [addToSections(outline, path, edit.value)]);
  }
  if (edit.kind === 'set' && first.path.length === path.length) {
    if (first.kind === 'pair')
      return spliced(replaceValue(outline, first, spanOf(first.value), renderToml(edit.value)));
    if (isTable(edit.value)) return spliced(replaceSection(outline, path, edit.value));
  }
  // Dotted keys can spread a table over several items of an inline table, and those go one at a time.
  const rest = spliced(holder ? removeInline(outline, holder, first) : removeFromSections(outline, path));
  return edit.kind === 'set' || (holder && existing.length > 1) ? apply(rest, edit) : rest;
}

/** The pair whose inline value `path` lies inside. */
function holderOf(statements: readonly (Header | Pair)[], path: DataPath): Pair | undefined {
  return statements.find(
    (item): item is Pair => item.kind === 'pair' && item.path.length < path.length && isWithin(path, item.path),
  );
}

function innermostHolder(statements: readonly (Header | Pair)[], path: DataPath): Pair | undefined {
  const holder = holderOf(statements, path);
  return holder && (innermostHolder(pairsInside(holder), path) ?? holder);
}

function addInline(outline: Outline, holder: Pair, path: DataPath, value: Json): Splice[] {
  const key = path.slice(holder.path.length);
  const item = typeof path.at(-1) === 'number' ? renderToml(value) : renderPair(key, value);
  const brackets = { ...spanOf(holder.value), items: pairsInside(holder) };
  return addItem(outline, brackets, { render: () => item, unit: '  ', separator: ', ', opensUp: false });
}

function removeInline(outline: Outline, holder: Pair, item: Span): Splice[] {
  return removeItem(outline, { ...spanOf(holder.value), items: pairsInside(holder) }, item);
}
