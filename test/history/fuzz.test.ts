import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import initSqlJs from 'sql.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { eventsOf, findTranscripts } from '../../src/connectors/histories';
import { recordOf } from '../../src/memory/capture';
import { useSandbox } from '../support/useSandbox';
import { jsonLines, recorded } from './transcripts';

const { Database } = await initSqlJs();

/** Node 20 has no `node:sqlite`, so the same files and queries go through sql.js. */
class DatabaseSync {
  private readonly database;

  constructor(file) {
    this.database = new Database(readFileSync(file));
  }

  prepare(sql) {
    const statement = this.database.prepare(sql);
    return {
      *iterate() {
        while (statement.step()) yield statement.getAsObject();
      },
    };
  }

  close() {
    this.database.close();
  }
}

function databaseOf(schema, rows) {
  const database = new Database().run(schema);
  const stored = (value) => (typeof value === 'object' && value ? JSON.stringify(value) : (value ?? null));
  for (const [table, ...values] of rows)
    database.run(`INSERT INTO ${table} VALUES (${values.map(() => '?')})`, values.map(stored));
  const bytes = database.export();
  database.close();
  return bytes;
}

const openCodeDatabase = (rows) =>
  databaseOf(
    `CREATE TABLE session(id, parent_id, directory); CREATE TABLE message(id, session_id, time_created, data);
     CREATE TABLE part(id, message_id, time_created, data)`,
    rows
      .filter(({ table, row }) => ['session', 'message', 'part'].includes(table) && row)
      .map(({ table, row }) =>
        table === 'session'
          ? [table, row.id, row.parent_id, row.directory]
          : [table, row.id, row.message_id ?? row.session_id, row.time_created, row.data],
      ),
  );

const openClawDatabase = (rows) =>
  databaseOf(
    `CREATE TABLE session_windows(session_id, session_key); INSERT INTO session_windows VALUES ('s', 'agent:main:main');
     CREATE TABLE transcript_events(session_id, seq, event_json, event_zstd)`,
    rows.map((row, seq) => ['transcript_events', 's', seq, row, null]),
  );

/** By harness: each file's path, its recording, and how its rows are stored. */
const HISTORIES: Record<string, [string, string, ((rows) => string | Uint8Array)?][]> = {
  'claude-code': [['.claude/projects/p/s.jsonl', 'claude-code.jsonl']],
  codex: [['.codex/sessions/2027/01/02/rollout-s.jsonl', 'codex.jsonl']],
  codebuddy: [['.codebuddy/projects/p/s.jsonl', 'codebuddy.jsonl']],
  copilot: [['.copilot/session-state/s/events.jsonl', 'copilot.jsonl']],
  gemini: [['.gemini/tmp/p/chats/session-s.jsonl', 'gemini.jsonl']],
  qwen: [['.qwen/projects/p/chats/s.jsonl', 'qwen.jsonl']],
  pi: [['.pi/agent/sessions/--p--/s.jsonl', 'pi.jsonl']],
  cline: [
    ['.cline/data/sessions/s/s.json', 'cline.session.json'],
    ['.cline/data/sessions/s/s.messages.json', 'cline.messages.json'],
  ],
  continue: [
    ['.continue/sessions/sessions.json', 'continue.index.json'],
    ['.continue/sessions/431f28b1-5008-4832-bc43-dc93a0302297.json', 'continue.json'],
  ],
  opencode: [['.local/share/opencode/opencode.db', 'opencode.jsonl', openCodeDatabase]],
  openclaw: [['.openclaw/agents/main/agent/openclaw-agent.sqlite', 'openclaw.jsonl', openClawDatabase]],
};

test.each(Object.entries(HISTORIES))("wrongly typed fields in %s's history stop no import", async (_, files) => {
  const sandbox = useSandbox();
  const builtIn = vi.spyOn(process, 'getBuiltinModule').mockReturnValue({ DatabaseSync });
  onTestFinished(() => builtIn.mockRestore());
  sandbox.write('.gemini/tmp/p/.project_root', sandbox.project);
  const project = { key: sandbox.project, root: sandbox.project };
  const wrong = fc.constantFrom(null, 7, 'text', [], [null], {}, { toString: 1 }, 1e300);
  const listeners = {
    reject: ({ reason }) => expect(reason).toMatch(/JSON|decoded/),
    skip: (_harness, reason) => expect(reason).toContain('names no folder'),
  };
  let records = 0;
  await fc.assert(
    fc.asyncProperty(fc.noBias(fc.integer({ min: 2, max: 40 })), wrong, async (every, value) => {
      let count = 0;
      const spoil = (key, field) => (key && ++count % every === 0 ? value : field);
      for (const [path, name, store = jsonLines] of files) {
        const text = recorded(sandbox, name).trim();
        const rows = name.endsWith('.jsonl') ? text.split('\n') : [text];
        sandbox.write(path, store(rows.map((row) => JSON.parse(row, spoil))));
      }
      for (const transcript of await findTranscripts(sandbox.machine, listeners))
        for await (const { event } of eventsOf(transcript)) if (recordOf(event, project)) records++;
    }),
    { numRuns: 25 },
  );
  expect(records).toBeGreaterThan(0);
});
