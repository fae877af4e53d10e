import type { Readable } from 'node:stream';

export interface Line {
  readonly number: number;
  /** Trimmed, which also takes off a byte order mark. Undefined for a line over the limit. */
  readonly text?: string;
}

/** The lines that are not blank. Unlike `readline`, this never holds more than `longest` characters of one. */
export async function* linesOf(
  input: Readable,
  longest: number,
  encoding: BufferEncoding = 'utf8',
): AsyncGenerator<Line> {
  let number = 1;
  let held: string | undefined = '';
  let endedInReturn = false;
  for await (const chunk of input.setEncoding(encoding) as AsyncIterable<string>) {
    const pieces = (endedInReturn ? chunk.replace(/^\n/, '') : chunk).split(/\r\n?|\n/);
    endedInReturn = chunk.endsWith('\r');
    for (const [index, piece] of pieces.entries()) {
      if (index > 0) {
        const text: string | undefined = held?.trim();
        if (text !== '') yield { number, text };
        [number, held] = [number + 1, ''];
      }
      held = held === undefined || held.length + piece.length > longest ? undefined : held + piece;
    }
  }
  const text = held?.trim();
  if (text !== '') yield { number, text };
}
