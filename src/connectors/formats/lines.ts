// Edits for formats that give each entry its own lines. An added line owns the break before it, so a missing final
// newline stays missing, and taking the line out again restores every byte.
import {
  afterBreak,
  beforeBreak,
  commentTexts,
  deletion,
  indentAt,
  insertion,
  lineEnd,
  lineStart,
  type Source,
  type Span,
  type Splice,
} from './splices';

/** Adds lines below the line that holds `offset`. */
export function addLinesAfter({ text, eol }: Source, offset: number, lines: readonly string[]): Splice {
  return insertion(lineEnd(text, offset), lines.map((line) => eol + line).join(''));
}

/** Adds lines at the end of the file. Blank lines meant to set them apart are left out if the file is empty. */
export function addLinesAtEnd(source: Source, lines: readonly string[]): Splice {
  const { text, eol } = source;
  if (text !== '') return addLinesAfter(source, beforeBreak(text, text.length), lines);
  return insertion(0, lines.slice(lines.findIndex(Boolean)).join(eol) + eol);
}

/** Takes out the whole lines that the spans touch, but for their comments. The spans are in order. */
export function removeLines(source: Source, spans: readonly Span[]): Splice[] {
  const { text, eol } = source;
  return joinAdjacentLines(text, spans).map(({ start, end }) => {
    const comments = commentTexts(source, { start, end }).map((comment) => indentAt(text, start) + comment);
    if (comments.length > 0) return { start, end, text: comments.join(eol) };
    return start === 0 ? deletion(0, afterBreak(text, end)) : deletion(beforeBreak(text, start), end);
  });
}

function joinAdjacentLines(text: string, spans: readonly Span[]): Span[] {
  const runs: { start: number; end: number }[] = [];
  for (const span of spans) {
    const [start, end] = [lineStart(text, span.start), lineEnd(text, span.end)];
    const previous = runs.at(-1);
    if (previous && afterBreak(text, previous.end) >= start) previous.end = end;
    else runs.push({ start, end });
  }
  return runs;
}
