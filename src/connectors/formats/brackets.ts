// Edits for comma-separated items between brackets, which every format has. `removeItem` undoes `addItem` exactly.
import {
  afterBlanks,
  afterBreak,
  beforeBlanks,
  beforeBreak,
  commentTexts,
  deletion,
  endsLine,
  indentAt,
  insertion,
  lineEnd,
  type Source,
  type Span,
  type Splice,
  startsLine,
} from './splices';

/** The span includes both brackets. An item is an array's element, or an object's key with its value. */
export interface Brackets extends Span {
  readonly items: readonly Span[];
}

export interface NewItem {
  /** Gets the indentation of the item's own line, or undefined when the item shares a line. */
  render(indent: string | undefined): string;
  /** One level of indentation. */
  readonly unit: string;
  /** What goes between items on one line. */
  readonly separator: string;
  /** Whether empty brackets open up onto several lines. */
  readonly opensUp: boolean;
}

export function addItem(source: Source, brackets: Brackets, item: NewItem): Splice[] {
  const { text, eol } = source;
  const last = brackets.items.at(-1);
  if (!last) return [addFirstItem(source, brackets, item)];
  if (!startsLine(text, last.start)) return [insertion(last.end, item.separator + item.render(undefined))];

  const indent = indentAt(text, last.start);
  const gap = { start: last.end, end: brackets.end - 1 };
  const line = eol + indent + item.render(indent);
  const end = contentEnd(text, gap);
  const offset = endsLine(text, end) ? lineEnd(text, end) : end;
  if (commaIn(source, gap) !== undefined) return [insertion(offset, `${line},`)];
  return [insertion(last.end, ','), insertion(offset, line)];
}

/** Takes out an item with one comma. */
export function removeItem(source: Source, brackets: Brackets, item: Span): Splice[] {
  const { text, eol } = source;
  const index = brackets.items.findIndex(({ start }) => start === item.start);
  const before = { start: brackets.items[index - 1]?.end ?? brackets.start + 1, end: item.start };
  const after = { start: item.end, end: brackets.items[index + 1]?.start ?? brackets.end - 1 };
  const comments = commentTexts(source, item);
  if (comments.length === 0 && /^[ \t]*,[ \t]*$/.test(text.slice(before.start, before.end))) {
    return [deletion(before.start, item.end)];
  }

  const comma = commaIn(source, after) ?? commaIn(source, before);
  const end = comma === item.end ? item.end + 1 : item.end;
  const commaSplices = comma === undefined ? [] : [deletion(comma, comma + 1)];
  if (comments.length > 0) {
    const lineBreak = eol + indentAt(text, item.start);
    const kept = comments.join(lineBreak) + (endsLine(text, end) ? '' : lineBreak);
    return [...commaSplices, { start: item.start, end: afterBlanks(text, end), text: kept }];
  }

  const lead = beforeBreak(text, beforeBlanks(text, item.start));
  const closesNext = afterBlanks(text, end) === brackets.end - 1 && !endsInLineComment(source, before);
  if (!endsLine(text, end) && !closesNext) return [...commaSplices, deletion(item.start, afterBlanks(text, end))];

  const closesUp =
    brackets.items.length === 1 && startsLine(text, item.start) && fitsOneLine(source, { ...before, end: lead });
  const rest = closesUp && endsLine(text, end) ? afterBlanks(text, afterBreak(text, lineEnd(text, end))) : end;
  return [...commaSplices, deletion(lead, rest)];
}

/** Replaces an item's value. Comments inside the old value move above the item. */
export function replaceValue(source: Source, item: Span, value: Span, text: string): Splice[] {
  const lineBreak = source.eol + indentAt(source.text, item.start);
  const comments = commentTexts(source, value).map((comment) => comment + lineBreak);
  return [insertion(item.start, comments.join('')), { start: value.start, end: value.end, text }];
}

function addFirstItem(source: Source, brackets: Brackets, item: NewItem): Splice {
  const { text, eol } = source;
  const inside = { start: brackets.start + 1, end: brackets.end - 1 };
  const closesOnOwnLine = startsLine(text, inside.end);
  if (!item.opensUp && !closesOnOwnLine) {
    return insertion(inside.start, text.slice(inside.start, afterBlanks(text, inside.start)) + item.render(undefined));
  }

  const outer = indentAt(text, brackets.start);
  const line = eol + outer + item.unit + item.render(outer + item.unit);
  const offset = closesOnOwnLine ? beforeBreak(text, beforeBlanks(text, inside.end)) : inside.end;
  if (!fitsOneLine(source, { ...inside, end: offset })) return insertion(offset, line);
  // Removal closes such brackets up by one line. If they were already apart, a blank line here remembers it.
  return insertion(offset, line + eol + (closesOnOwnLine ? '' : outer));
}

/** The end of the last comma or comment in a gap. */
function contentEnd(text: string, gap: Span): number {
  return gap.start + text.slice(gap.start, gap.end).trimEnd().length;
}

function commaIn(source: Source, gap: Span): number | undefined {
  let from = gap.start;
  for (const comment of [...source.commentsIn(gap), { start: gap.end, end: gap.end }]) {
    const index = source.text.slice(from, comment.start).indexOf(',');
    if (index !== -1) return from + index;
    from = comment.end;
  }
  return undefined;
}

function endsInLineComment(source: Source, gap: Span): boolean {
  const last = source.commentsIn(gap).at(-1);
  return last !== undefined && !source.text.startsWith('/*', last.start) && last.end >= contentEnd(source.text, gap);
}

/** Whether a closing bracket could follow the gap on the opening bracket's line. */
function fitsOneLine(source: Source, gap: Span): boolean {
  return !source.text.slice(gap.start, gap.end).includes('\n') && !endsInLineComment(source, gap);
}
