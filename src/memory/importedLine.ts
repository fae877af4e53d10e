import * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import { shortHash } from '../core/hash';
import { type MemoryRecord, RECORD_KINDS } from '../core/records';
import { sanitize } from '../core/text/sanitize';

const LONGEST_TEXT = 200_000;
const LONGEST_NAME = 500;

/** Parsing rounds a longer number, which could make two sessions one. */
const exactNumber = z.number().check(z.lte(Number.MAX_SAFE_INTEGER, 'a number this long must be in quotes'));
const name = z.pipe(z.union([z.string().check(z.maxLength(LONGEST_NAME)), exactNumber]), z.transform(String));
const storable = z.pipe(
  z.string().check(z.maxLength(LONGEST_TEXT)),
  z.transform((text) => sanitize(text, LONGEST_TEXT)),
);

const NOT_A_TIME = 'must be ISO 8601, as in 2027-01-31T09:30:00Z';
/** Databases and `strftime` write a space for the T, and an offset with no colon or no minutes. */
const isoTime = z.pipe(
  z.pipe(
    z.string(NOT_A_TIME),
    z.transform((time) =>
      time
        .replace(' ', 'T')
        .replace(/:[\d.]{2,12}[+-]\d\d$/, '$&00')
        .replace(/([+-]\d\d)(\d\d)$/, '$1:$2'),
    ),
  ),
  z.union([z.iso.datetime({ offset: true, local: true }), z.iso.date()], NOT_A_TIME),
);

const lineSchema = z.object({
  id: z.nullish(name),
  session: z.nullish(name),
  harness: z.nullish(name),
  kind: z.enum(RECORD_KINDS),
  time: z.nullish(isoTime),
  text: storable,
  branch: z.nullish(name),
  subagent: z.nullish(name),
  cwd: z.nullish(z.string().check(z.maxLength(4096))),
  pinned: z.nullish(z.boolean()),
  personal: z.nullish(z.boolean()),
  author: z.nullish(name),
  occurrence: z.optional(z.int()),
  tool: z.nullish(
    z.object({
      name: storable,
      action: z.enum(['shell', 'read', 'write', 'search', 'web', 'mcp', 'other']),
      outcome: z.enum(['ok', 'failed', 'unknown']),
      command: z.optional(storable),
      files: z.optional(z.array(storable)),
    }),
  ),
});

const { localeError } = en();

export interface ImportedLine {
  readonly record: MemoryRecord;
  /** The id that the record gets when it brings none, or a taken one. */
  contentId(): string;
  /** From a transcript: the session has done this same thing so many times, this one included. */
  readonly occurrence?: number;
}

/** Reads a line of the export format. */
export function readImportedLine(line: string): ImportedLine {
  const parsed = lineSchema.safeParse(parseJson(line), { error: localeError });
  if (!parsed.success) {
    const { path = [], message } = parsed.error.issues[0] ?? {};
    throw new Error([path.join('.'), message].filter(Boolean).join(': '));
  }
  const { id, kind, text, ...given } = parsed.data;
  if (!text) throw new Error('text: there is nothing to store');
  const [harness, session] = [given.harness || 'import', given.session ?? ''];
  const time = given.time ? new Date(given.time).toISOString() : undefined;
  const contentId = (): string =>
    shortHash(...[id ?? '', harness, session, kind, time ?? '', text].map((part) => part.normalize()));
  const record: MemoryRecord = {
    id: id || contentId(),
    session,
    harness,
    kind,
    time: time ?? new Date().toISOString(),
    text,
    branch: given.branch ?? undefined,
    subagent: given.subagent ?? undefined,
    tool: given.tool ?? undefined,
    cwd: given.cwd ?? undefined,
    pinned: (kind === 'note' && given.pinned) || undefined,
    personal: (kind === 'note' && given.personal) || undefined,
    author: (kind === 'note' && given.author) || undefined,
  };
  return { record, contentId, occurrence: given.occurrence };
}

function parseJson(line: string): unknown {
  if (line.startsWith('[')) throw new Error("a JSON array; write a record on each line, as `jq -c '.[]'` does");
  try {
    return JSON.parse(line);
  } catch {
    // The parser's own message quotes the line, which is not yet redacted.
    throw new Error('not valid JSON; each line must hold one whole record');
  }
}
