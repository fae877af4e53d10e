import { join, resolve } from 'node:path';
import type { Happening } from '../../core/events';
import { listOf, objectOf, type Payload, textOf } from '../dialect';
import { textOfParts } from '../dialects/plugin';
import { findProgramOf, runAside } from '../running/programs';
import { filesIn, parsed } from './files';
import { type Entry, type HistoryReader, type Source, TURN_GOES_ON } from './history';
import { hasSqlite, NO_SQLITE, queryRows, sqlText } from './sqlite';

/** OpenCode's, and its fork Kilo's. */
export const openCodeHistory: HistoryReader = async function* (source) {
  for (const file of databasesOf(source)) {
    const sessions = [...(await query(source, file, 'SELECT id, parent_id, directory FROM session'))];
    const parents = new Map(sessions.map(({ id, parent_id }) => [id, parent_id]));
    for (const { id, directory } of sessions) {
      const lineage = new Set([id]);
      for (const ancestor of lineage) lineage.add(parents.get(ancestor) ?? ancestor);
      yield {
        session: textOf([...lineage].at(-1)),
        subagent: lineage.size > 1 ? textOf(id) : undefined,
        cwd: textOf(directory),
        file,
        entries: () => entriesOf(source, file, textOf(id)),
      };
    }
  }
};

function databasesOf({ harness: { id }, site }: Source): string[] {
  const folder = join(resolve(site.env.XDG_DATA_HOME || site.inHome('.local', 'share')), id);
  const named = site.env[databaseVariable(id)];
  return named ? filesIn(resolve(folder, named)) : filesIn(folder, new RegExp(`^${id}(?:-.+)?\\.db$`));
}

function databaseVariable(id: string): string {
  return `${id.toUpperCase()}_DB`;
}

const OWN_COMMAND = { seconds: 120, mostOutput: 256 << 20 };

/** Where this Node has no SQLite, the harness's own `db` command runs the query. */
async function query({ harness, site }: Source, file: string, sql: string): Promise<Iterable<Payload>> {
  if (hasSqlite()) return queryRows(file, sql);
  const machine = { ...site, env: { ...site.env, [databaseVariable(harness.id)]: file } };
  const program = findProgramOf(machine, harness, process.cwd());
  const ran = program && (await runAside(machine, program, ['db', sql, '--format', 'json'], OWN_COMMAND));
  const rows = ran && !ran.failure && parsed(ran.stdout);
  if (rows) return listOf(rows);
  throw new Error(
    `${NO_SQLITE} Its own \`${harness.program} db\` ${ran ? 'gave no usable answer' : 'is not on PATH'}.`,
  );
}

async function* entriesOf(source: Source, file: string, session: string): AsyncGenerator<Entry> {
  const sql = [
    "SELECT p.id, p.message_id, p.time_created, p.data, json_extract(m.data, '$.role') AS role,",
    "json_type(m.data, '$.summary') AS summary FROM part p JOIN message m ON m.id = p.message_id",
    `WHERE m.session_id = ${sqlText(session)} AND json_valid(m.data) ORDER BY m.time_created, m.id, p.id`,
  ].join(' ');
  let typed: Payload[] = [];
  let last: Payload = {};
  const prompt = (): Entry => ({
    time: last.time_created,
    happening: typed.length > 0 ? source.asHook('chat.message', { output: { parts: typed } }) : undefined,
  });
  for (const row of await query(source, file, sql)) {
    if (row.message_id !== last.message_id) {
      yield prompt();
      typed = [];
    }
    last = row;
    const part = parsed(textOf(row.data));
    if (!part) source.reject({ file, reason: `part ${row.id} is not valid JSON` });
    else if (row.role === 'user') typed.push(objectOf(part));
    // A compaction's summary is stored as an answer.
    else if (row.summary !== 'true') yield { time: row.time_created, happening: fromModel(objectOf(part), source) };
  }
  yield prompt();
}

function fromModel(part: Payload, source: Source): Happening | undefined {
  if (part.type !== 'tool') return { kind: 'answer', text: textOfParts([part]) };
  const { status, input, output, metadata } = objectOf(part.state);
  if (status === 'error') return source.asHook('message.part.updated', { properties: { part } });
  if (status !== 'completed') return TURN_GOES_ON;
  return source.asHook('tool.execute.after', { input: { ...part, args: input }, output: { output, metadata } });
}
