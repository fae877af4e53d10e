// Edits to YAML's block style, where indentation gives the structure.
import type { Json } from './format';
import { addLinesAfter, removeLines } from './lines';
import { commentTexts, indentAt, insertion, lineStart, type Span, type Splice, startsLine } from './splices';
import { columnAt, type Entry, type Outline, spanOf } from './yamlOutline';
import { blockLines, linesUnderKey, needsLines, renderLeaf } from './yamlText';

/** Adds the entries of `collection` below `last`, in its column. */
export function addEntries(outline: Outline, last: Entry, collection: Json): Splice {
  return addLinesAfter(outline, last.end, inColumnOf(outline, last, blockLines(collection, outline.style)));
}

/** `holder` is the entry whose value the siblings make up, and is undefined at the top level. */
export function removeEntry(
  outline: Outline,
  holder: Entry | undefined,
  siblings: readonly Entry[],
  entry: Entry,
): Splice[] {
  const next = siblings[siblings.indexOf(entry) + 1];
  // A block with no entries would be null, where an empty collection is meant.
  const empty = typeof entry.key === 'number' ? '[]' : '{}';
  if (startsLine(outline.text, entry.start)) {
    const emptied = holder && siblings.length === 1 ? [insertion(holder.slot, ` ${empty}`)] : [];
    return [...emptied, ...removeLines(outline, [entry])];
  }
  // The entry shares its line with a dash.
  return replaceInLine(outline, { start: entry.start, end: next?.start ?? entry.end }, next ? '' : empty);
}

/** Leaves an entry with no value. */
export function clearValue(outline: Outline, { slot, value }: Entry): Splice[] {
  if (!value) return [];
  const span = spanOf(outline.text, value);
  return startsLine(outline.text, span.start)
    ? removeLines(outline, [span])
    : replaceInLine(outline, { start: slot, end: span.end }, '');
}

/** Gives a value to an entry that has none. */
export function fillValue(outline: Outline, entry: Entry, value: Json): Splice[] {
  if (value === null) return [];
  if (!needsLines(value)) return [insertion(entry.slot, ` ${renderLeaf(value)}`)];
  if (typeof entry.key === 'string') {
    return [addLinesAfter(outline, entry.slot, inColumnOf(outline, entry, linesUnderKey(value, outline.style)))];
  }
  const lines = inColumnOf(outline, entry, blockLines([value], outline.style));
  return [insertion(entry.slot, lines.join(outline.eol).trimStart().slice('-'.length))];
}

function inColumnOf({ text }: Outline, entry: Entry, lines: readonly string[]): string[] {
  const indent = ' '.repeat(columnAt(text, entry.start));
  return lines.map((line) => indent + line);
}

/** Replaces a span that starts within a line. Its comments move above that line. */
export function replaceInLine(outline: Outline, span: Span, text: string): Splice[] {
  const indent = indentAt(outline.text, span.start);
  const comments = commentTexts(outline, span).map((comment) => indent + comment + outline.eol);
  return [insertion(lineStart(outline.text, span.start), comments.join('')), { ...span, text }];
}
