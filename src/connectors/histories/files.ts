import { createReadStream, readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, unlessMissing } from '../../core/errors';
import { linesOf } from '../../core/files/lines';
import { listOf, objectOf, type Payload, textOf } from '../dialect';
import type { Entry, Origin, Source, Transcript } from './history';

export interface Row {
  readonly row: Payload;
  readonly line?: number;
}

/** A line with a few pasted images runs to 20 MB. */
export const LONGEST_LINE = 64 << 20;
const LARGEST_DOCUMENT = 128 << 20;

export const ANY = /./;
export const JSON_LINES = /\.jsonl$/;

/** The regular files whose path below `folder` matches, a pattern for each level. No other file is ever opened. */
export function filesIn(folder: string, ...levels: (string | RegExp)[]): string[] {
  const [level, ...deeper] = levels;
  if (level === undefined) return unlessMissing(() => statSync(folder))?.isFile() ? [folder] : [];
  const names =
    typeof level === 'string'
      ? [level]
      : (unlessMissing(() => readdirSync(folder)) ?? []).filter((name) => level.test(name)).sort();
  return names.flatMap((name) => filesIn(join(folder, name), ...deeper));
}

/** A transcript for each file. One that cannot be opened is reported, and the others go on. */
export async function* transcriptsIn(
  source: Source,
  files: readonly string[],
  open: (file: string) => Promise<Transcript | undefined>,
): AsyncGenerator<Transcript> {
  for (const file of files) {
    const transcript = await open(file).catch((error) => source.reject({ file, reason: messageOf(error) }));
    if (transcript) yield transcript;
  }
}

/** The same for JSON Lines files. The first row that `originOf` can place speaks for its file. */
export function lineTranscripts(
  source: Source,
  files: readonly string[],
  originOf: (row: Payload, file: string) => Origin | undefined,
  entriesOf: (rows: AsyncIterable<Row>, source: Source, file: string) => AsyncIterable<Entry>,
): AsyncIterable<Transcript> {
  return transcriptsIn(source, files, async (file) => {
    let isDamaged = false;
    const noteDamage = (): void => {
      isDamaged = true;
    };
    for await (const { row } of rowsOf(file, noteDamage)) {
      const origin = originOf(row, file);
      if (origin) return { ...origin, file, entries: () => entriesOf(rowsOf(file, source.reject), source, file) };
    }
    if (isDamaged) throw new Error('no line that names its session can be read as JSON in UTF-8');
    return undefined;
  });
}

export async function* rowsOf(file: string, reject: Source['reject']): AsyncGenerator<Row> {
  for await (const { number: line, text } of linesOf(createReadStream(file), LONGEST_LINE)) {
    const row = text === undefined ? undefined : parsed(text);
    if (row) yield { row: objectOf(row), line };
    else reject({ file, line, reason: text ? 'not a JSON object' : `longer than ${LONGEST_LINE >> 20} MB` });
  }
}

export async function documentIn(file: string): Promise<unknown> {
  if (statSync(file).size > LARGEST_DOCUMENT) throw new Error(`larger than ${LARGEST_DOCUMENT >> 20} MB`);
  const document = parsed((await readFile(file, 'utf8')).trim());
  if (!document) throw new Error('not valid JSON');
  return document;
}

/** The parser's own message would quote the text, which is not yet redacted. */
export function parsed(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return (typeof value === 'object' && value) || undefined;
  } catch {
    return undefined;
  }
}

/** The texts in a message's content, which is a string or a list of parts. Reasoning is left out. */
export function textsIn(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  return listOf(content).flatMap(({ text, thought }) => (!thought && textOf(text)) || []);
}

/** For a format whose every row names its session and folder. */
export function originOnRow({ sessionId, cwd }: Payload): Origin | undefined {
  return textOf(sessionId) && textOf(cwd) ? { session: textOf(sessionId), cwd: textOf(cwd) } : undefined;
}
