import * as zlib from 'node:zlib';
import { objectOf, type Payload, textOf } from '../dialect';
import { ANY, filesIn, LONGEST_LINE, parsed, type Row } from './files';
import type { Entry, HistoryReader, Source } from './history';
import { piEntries } from './pi';
import { queryRows, sqlText } from './sqlite';

const FIRST_EVENTS = `SELECT session_id, session_key, event_json, event_zstd FROM session_windows w
  JOIN transcript_events e USING (session_id)
  WHERE seq = (SELECT min(seq) FROM transcript_events WHERE session_id = w.session_id)`;

export const openClawHistory: HistoryReader = async function* (source) {
  for (const file of filesIn(source.site.root, 'agents', ANY, 'agent', 'openclaw-agent.sqlite')) {
    for (const first of queryRows(file, FIRST_EVENTS)) {
      const session = textOf(first.session_id);
      const subagent = textOf(first.session_key).includes(':subagent:') ? session : undefined;
      const cwd = textOf(eventIn(first)?.cwd);
      yield { session, subagent, cwd, file, entries: () => entriesOf(file, session, source) };
    }
  }
};

function entriesOf(file: string, session: string, source: Source): AsyncIterable<Entry> {
  return piEntries(eventsOf(file, session, source), {
    prompt: (prompt, { provenance }) =>
      source.asHook('before_prompt_build', { event: { prompt }, ctx: { inputProvenance: provenance } }),
    result: (message, args) => source.asHook('tool_result', { event: { ...message, args, result: message } }),
  });
}

async function* eventsOf(file: string, session: string, source: Source): AsyncGenerator<Row> {
  const sql = `SELECT seq, event_json, event_zstd FROM transcript_events WHERE session_id = ${sqlText(session)} ORDER BY seq`;
  for (const stored of queryRows(file, sql)) {
    const row = eventIn(stored);
    if (row) yield { row };
    else source.reject({ file, reason: `event ${stored.seq} of session ${session} cannot be decoded` });
  }
}

/** Large events are compressed, which Node can undo from 22.15 on. */
function eventIn({ event_json, event_zstd }: Payload): Payload | undefined {
  try {
    const { zstdDecompressSync } = zlib as unknown as { zstdDecompressSync(data: unknown, limit: object): Buffer };
    const event = parsed(
      textOf(event_json) || zstdDecompressSync(event_zstd, { maxOutputLength: LONGEST_LINE }).toString(),
    );
    return event && objectOf(event);
  } catch {
    return undefined;
  }
}
