// Edits to the part of a TOML file that is written a statement to a line: headers and the pairs under them.
import { isTable, isWithin } from './data';
import type { DataPath, Json } from './format';
import { addLinesAfter, addLinesAtEnd, removeLines } from './lines';
import { beforeBreak, commentTexts, indentAt, insertion, lineEnd, lineStart, type Span, type Splice } from './splices';
import type { Header, Outline, Pair } from './tomlOutline';
import { dottedLines, renderPair, sectionLines } from './tomlText';

/** Adds a value that does not exist yet, in the way that its parent is written. */
export function addToSections(outline: Outline, path: DataPath, value: Json): Splice {
  const { statements, text } = outline;
  const parent = path.slice(0, -1);
  const key = path.at(-1) ?? '';
  const below = (statement: Span, lines: string[]): Splice =>
    addLinesAfter(
      outline,
      statement.end,
      lines.map((line) => indentAt(text, statement.start) + line),
    );

  if (typeof key === 'number') {
    // An array of tables that lost its last element is no longer written anywhere.
    if (!isTable(value)) return addToSections(outline, parent, [value]);
    const last = statements.findLast((item) => isWithin(item.path, parent));
    const lines = sectionLines(path, value);
    return last ? addLinesAfter(outline, last.end, lines) : addSections(outline, parent, lines);
  }
  const pairs = statements.filter((item): item is Pair => item.kind === 'pair' && isWithin(item.path, parent));
  const dotted = pairs.findLast(({ scope }) => scope.length < parent.length);
  if (dotted) return below(dotted, dottedLines(path.slice(dotted.scope.length), value));
  if (isTable(value)) return addSections(outline, parent, sectionLines(path, value));

  const line = renderPair([key], value);
  const last = pairs.findLast(({ scope }) => scope.length === parent.length) ?? headerAt(outline, parent);
  if (last) return below(last, [line]);
  if (parent.length > 0) return addSections(outline, parent, sectionLines(parent, { [key]: value }));
  return addFirstPair(outline, line);
}

/** Takes out every statement at or under `path`, wherever in the file each is. */
export function removeFromSections(outline: Outline, path: DataPath): Splice[] {
  const header = lateHeaderHoldingOnly(outline, path);
  const doomed = outline.statements.filter((item) => item === header || isWithin(item.path, path));
  return removeLines(
    outline,
    doomed.map((item) => withSeparator(outline, item)),
  );
}

/** Writes a table anew where its header is. The place matters to an array's element. */
export function replaceSection(outline: Outline, path: DataPath, table: { readonly [key: string]: Json }): Splice[] {
  const [header, ...rest] = outline.statements.filter((item) => isWithin(item.path, path));
  if (!header) return [];
  const lines = sectionLines(path, table).slice(1).join(outline.eol);
  const comments = commentTexts(outline, { start: header.start, end: lineEnd(outline.text, header.end) });
  return [
    { start: header.start, end: lineEnd(outline.text, header.end), text: [...comments, lines].join(outline.eol) },
    ...removeLines(
      outline,
      rest.map((item) => withSeparator(outline, item)),
    ),
  ];
}

/** Sections go at the end of the file, unless they belong to an element that a later one would end. */
function addSections(outline: Outline, parent: DataPath, lines: readonly string[]): Splice {
  const element = parent.slice(0, parent.findLastIndex((key) => typeof key === 'number') + 1);
  const last = outline.statements.findLast((item) => isWithin(item.path, element));
  return element.length > 0 && last ? addLinesAfter(outline, last.end, lines) : addLinesAtEnd(outline, lines);
}

/** A top-level pair must come before the first header. It stays below a heading such as `#:schema`. */
function addFirstPair(outline: Outline, line: string): Splice {
  const { statements, text, eol } = outline;
  if (!statements[0]) return addLinesAtEnd(outline, [line]);
  const blankLine = text.slice(0, statements[0].start).search(/\r?\n\r?\n/);
  return blankLine === -1 ? insertion(0, line + eol) : addLinesAfter(outline, blankLine, [line]);
}

/** The header that was added, after the parent's sub-tables, only to give the pair at `path` a place. */
function lateHeaderHoldingOnly(outline: Outline, path: DataPath): Header | undefined {
  const parent = path.slice(0, -1);
  const header = headerAt(outline, parent);
  const { text } = outline;
  if (!header || text.slice(header.end, lineEnd(text, header.end)) !== ']') return undefined;
  const family = outline.statements.filter((item) => isWithin(item.path, parent));
  const pairs = family.filter((item) => item.kind === 'pair' && item.scope.length === parent.length);
  return header !== family[0] && pairs.length === 1 && pairs.every((pair) => isWithin(pair.path, path))
    ? header
    : undefined;
}

function headerAt(outline: Outline, path: DataPath): Header | undefined {
  return outline.statements.find(
    (item): item is Header => item.kind === 'header' && item.path.length === path.length && isWithin(item.path, path),
  );
}

/** A header takes with it the blank line above it. */
function withSeparator({ text }: Outline, statement: Header | Pair): Span {
  const start = lineStart(text, statement.start);
  const above = beforeBreak(text, start);
  const isSeparated = statement.kind === 'header' && lineStart(text, above) === above;
  return { start: isSeparated ? above : start, end: statement.end };
}
