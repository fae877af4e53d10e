// The recorded SQLite histories, read by a Node that has `node:sqlite`.
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { outline, recorded } from '../history/transcripts';
import { runtimeFolder } from '../support/sandbox';
import { useSandbox } from '../support/useSandbox';

/** Builds the database with `script`, which sees `db` and the recorded `rows`, and imports it. */
async function imported(fixture, path, script) {
  const sandbox = useSandbox();
  const opening = `const db = new (require('node:sqlite').DatabaseSync)(process.argv[1]);
    const rows = require('node:fs').readFileSync(0, 'utf8').trim().split('\\n').map((line) => JSON.parse(line));`;
  const node = async (args, input = '') => {
    const { code, stderr } = await sandbox.run(inject('sqliteNode'), args, { input });
    expect(code, stderr).toBe(0);
  };
  await node(['-e', opening + script, sandbox.write(path, '')], recorded(sandbox, fixture));
  await node([join(runtimeFolder, 'cli.mjs'), 'import']);
  return (await sandbox.records()).map(outline);
}

const START = [
  'prompt: SCRIPT:main',
  expect.stringMatching(/^shell echo hello/),
  'write a.txt',
  'read a.txt',
  'write a.txt',
];

test("OpenCode's rows give its turns, without the injected part", async () => {
  const script = `db.exec('CREATE TABLE session(id, parent_id, directory); CREATE TABLE message(id, session_id, time_created, data); CREATE TABLE part(id, message_id, time_created, data)');
    for (const { table, row } of rows) {
      const values = table === 'session' ? [row.parent_id, row.directory] : [row.message_id ?? row.session_id, row.time_created, JSON.stringify(row.data)];
      db.prepare('INSERT INTO ' + table + ' VALUES (?' + ', ?'.repeat(values.length) + ')').run(row.id, ...values);
    }`;
  expect(await imported('opencode.jsonl', '.local/share/opencode/opencode.db', script)).toEqual([
    ...START,
    'shell touch DENY1 (failed)',
    'answer: All done.',
  ]);
});

test("OpenClaw's events give its turns, whether or not they are compressed", async () => {
  const script = `db.exec("CREATE TABLE session_windows(session_id, session_key); INSERT INTO session_windows VALUES ('s', 'agent:main:main'); CREATE TABLE transcript_events(session_id, seq, event_json, event_zstd)");
    rows.map((row) => JSON.stringify(row)).forEach((json, seq) => db.prepare("INSERT INTO transcript_events VALUES ('s', ?, ?, ?)")
      .run(seq, ...(seq % 2 ? [json, null] : [null, require('node:zlib').zstdCompressSync(json)])));`;
  expect(await imported('openclaw.jsonl', '.openclaw/agents/main/agent/openclaw-agent.sqlite', script)).toEqual([
    ...START,
    ...['write b.txt', 'other (failed)', 'shell touch DENY1 (failed)', 'shell echo REWRITE', 'shell exit 3 (failed)'],
    'answer: All done.',
  ]);
});
