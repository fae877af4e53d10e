import { shortHash } from '../../core/hash';
import { OWNER_MARK } from '../../core/product';
import { ConfigError } from '../configError';

/** Our copy of AGENTS.md in an identity file. Its first line holds its hash, so any clone can tell an edit. */
export interface Block {
  /** From the start of its first line to the end of its last, without the line end. */
  readonly start: number;
  readonly end: number;
  readonly line: number;
  readonly body: string;
  readonly isEdited: boolean;
}

const MARKER = new RegExp(`(?<=^\ufeff?)<!-- ${OWNER_MARK} (?:begin (\\w+): do not edit.*|end) -->[ \\t]*$`, 'gm');

/** Throws if the markers are not one pair, since the block's extent is then unknown. */
export function findBlock(file: string, text: string): Block | undefined {
  const lineAt = (index: number): number => text.slice(0, index).split(/\r\n?|\n/).length;
  const [begin, end, extra] = text.matchAll(MARKER);
  if (!begin) return undefined;
  if (!begin[1] || !end || end[1] || extra) {
    const cause = `The "${OWNER_MARK}" lines are not one begin and one end. Mend them, or delete the block.`;
    throw new ConfigError(file, lineAt((extra ?? begin).index), cause);
  }
  const body = text.slice(begin.index + begin[0].length, end.index);
  return {
    start: begin.index,
    end: end.index + end[0].length,
    line: lineAt(begin.index),
    body,
    isEdited: stampOf(body) !== begin[1],
  };
}

/** Line ends and trailing blanks do not count, since git and editors change them unasked. */
export function stampOf(body: string): string {
  return shortHash(...linesOf(body).map((line) => line.trimEnd()));
}

/** The text with its block replaced, or with one added at the end. */
export function withBlock(text: string, block: Block | undefined, source: string): string {
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const begin = `<!-- ${OWNER_MARK} begin ${stampOf(source)}: do not edit. This is a copy of AGENTS.md; edit that. -->`;
  const copy = [begin, '', ...linesOf(source), '', `<!-- ${OWNER_MARK} end -->`].join(lineEnd);
  if (block) return text.slice(0, block.start) + copy + text.slice(block.end);
  if (text === '' || text === '\ufeff') return text + copy;
  const last = text.endsWith(lineEnd) ? lineEnd : '';
  return text.slice(0, text.length - last.length) + lineEnd + lineEnd + copy + last;
}

/** Undoes `withBlock`, byte for byte. */
export function withoutBlock(text: string, block: Block): string {
  const lineEnd = /^[ \t]*(\r\n?|\n)/.exec(block.body)?.[1] ?? '\n';
  let above = text.slice(0, block.start);
  for (let count = 0; count < 2 && above.endsWith(lineEnd); count++) above = above.slice(0, -lineEnd.length);
  return above + text.slice(block.end);
}

/** Makes the block's text the user's own. */
export function withoutMarkers(text: string, block: Block): string {
  return text.slice(0, block.start) + block.body.trim() + text.slice(block.end);
}

/** A marker that AGENTS.md itself quotes is indented, so that it cannot end the block. */
function linesOf(text: string): string[] {
  const lines = text
    .replace(/^\ufeff/, '')
    .trimEnd()
    .replace(MARKER, ' $&')
    .split(/\r\n?|\n/);
  return lines.slice(lines.findIndex((line) => line.trim() !== ''));
}
