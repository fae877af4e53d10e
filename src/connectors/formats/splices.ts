/** A stretch of text, from `start` up to but not including `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Puts `text` in the place of a span. */
export interface Splice extends Span {
  readonly text: string;
}

/** A file's text with what an edit must respect in it. */
export interface Source {
  readonly text: string;
  readonly eol: string;
  /** The comments inside a span that starts and ends between tokens. None includes its line end. */
  commentsIn(span: Span): Span[];
}

/** Offsets refer to the text as given. Splices at the same offset keep their order. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let result = '';
  let copied = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(copied, Math.max(copied, splice.start)) + splice.text;
    copied = Math.max(copied, splice.end);
  }
  return result + text.slice(copied);
}

export function insertion(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}

export function deletion(start: number, end: number): Splice {
  return { start, end, text: '' };
}

/** A source whose comments a parser can list. Most edits never ask for them. */
export function sourceWith(text: string, listComments: () => readonly Span[]): Source {
  let comments: readonly Span[] | undefined;
  return {
    text,
    eol: eolOf(text),
    commentsIn(span): Span[] {
      comments ??= listComments();
      return comments.filter(({ start, end }) => start >= span.start && end <= span.end);
    },
  };
}

/** The comments that replacing a span would lose. They are the user's even inside our entry, so edits keep them. */
export function commentTexts(source: Source, span: Span): string[] {
  return source.commentsIn(span).map(({ start, end }) => source.text.slice(start, end));
}

export function eolOf(text: string): string {
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
}

/** 1-based. With `from`, counted from the line that holds that offset. */
export function lineNumberAt(text: string, offset: number, from = 0): number {
  let line = 1;
  for (let at = text.indexOf('\n', from); at !== -1 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** Where the line holding `offset` ends, before its line break. */
export function lineEnd(text: string, offset: number): number {
  const feed = text.indexOf('\n', offset);
  return feed === -1 ? text.length : beforeBreak(text, feed + 1);
}

/** Steps back over the line break that ends at `offset`, if one does. */
export function beforeBreak(text: string, offset: number): number {
  if (text[offset - 1] !== '\n') return offset;
  return offset - (text[offset - 2] === '\r' ? 2 : 1);
}

/** Steps over the line break that starts at `offset`, if one does. */
export function afterBreak(text: string, offset: number): number {
  if (text.startsWith('\r\n', offset)) return offset + 2;
  return text[offset] === '\n' ? offset + 1 : offset;
}

export function beforeBlanks(text: string, offset: number): number {
  let at = offset;
  while (text[at - 1] === ' ' || text[at - 1] === '\t') at--;
  return at;
}

export function afterBlanks(text: string, offset: number): number {
  let at = offset;
  while (text[at] === ' ' || text[at] === '\t') at++;
  return at;
}

/** The indentation of the line holding `offset`. */
export function indentAt(text: string, offset: number): string {
  const start = lineStart(text, offset);
  return text.slice(start, afterBlanks(text, start));
}

/** Whether only indentation comes before `offset` on its line. */
export function startsLine(text: string, offset: number): boolean {
  const start = beforeBlanks(text, offset);
  return start === 0 || text[start - 1] === '\n';
}

/** Whether only blanks come after `offset` on its line. */
export function endsLine(text: string, offset: number): boolean {
  return afterBlanks(text, offset) === lineEnd(text, offset);
}
