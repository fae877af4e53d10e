import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linesOf } from '../../src/core/files/lines';
import { sessionIn, useInstalled } from '../support/hooks';
import { runtimeFolder } from '../support/sandbox';
import { useSandbox } from '../support/useSandbox';
import { claudeSession, jsonLines, outline, runs, says } from './transcripts';

test('with no terminal it takes this project and its worktrees, and others only when told to', async () => {
  const sandbox = useSandbox();
  const [worktree, other] = [join(sandbox.root, 'worktree'), sandbox.folder('other')];
  sandbox.git(['init']);
  sandbox.git(['commit', '--allow-empty', '-m', 'First']);
  sandbox.git(['worktree', 'add', worktree]);
  claudeSession(sandbox, 'a', ['here']);
  claudeSession(sandbox, 'b', ['beside'], { cwd: worktree });
  claudeSession(sandbox, 'c', ['elsewhere'], { cwd: other });

  expect((await sandbox.json(['import', '--all-projects', '--dry-run'])).projects).toMatchObject([
    { folder: sandbox.project, sessions: 2, harnesses: ['claude-code'] },
    { folder: other, sessions: 1 },
  ]);
  expect(existsSync(sandbox.paths.root)).toBe(false);
  expect(await sandbox.json(['import'])).toMatchObject({ sessions: 2, added: 2 });
  expect(await sandbox.records(other)).toEqual([]);
  expect(await sandbox.json(['import', '--all-projects'])).toMatchObject({ added: 1, duplicates: 2 });
});

test('a session or subagent that moves to a project that was not picked adds nothing there', async () => {
  const sandbox = useSandbox();
  const other = sandbox.folder('other');
  claudeSession(sandbox, 's', ['here', { ...says('There.'), cwd: other }, 'back']);
  claudeSession(sandbox, 's', runs('ls'), { cwd: other, file: 's/subagents/agent-a.jsonl' });

  expect(await sandbox.json(['import'])).toMatchObject({
    added: 2,
    skipped: [{ harness: 'claude-code', reason: `A session went on in ${other}, whose project was not picked.` }],
  });
  expect((await sandbox.records()).map(outline)).toEqual(['prompt: here', 'prompt: back']);
  expect(await sandbox.records(other)).toEqual([]);

  expect(await sandbox.json(['import', '--all-projects'])).toMatchObject({ added: 2, skipped: [] });
  expect((await sandbox.records(other)).map(outline)).toEqual(['answer: There.', 'shell ls']);
});

test('text is stored once, and stays forgotten, whether its accents are composed or decomposed', async () => {
  const sandbox = useSandbox();
  const importIn = async (form) => {
    const text = 'Café über 한글'.normalize(form);
    claudeSession(sandbox, 's', [text, ...runs(`cat ${text}`)]);
    const input = jsonLines([
      { kind: 'note', session: text, text },
      { id: 1, kind: 'note', text: `${text}!` },
    ]);
    return (await sandbox.json(['import'])).added + (await sandbox.json(['import', '-'], { input })).added;
  };
  expect(await importIn('NFD')).toBe(4);
  expect(await importIn('NFC')).toBe(0);

  await sandbox.json(['forget', ...(await sandbox.records()).map(({ id }) => id)]);
  expect(await importIn('NFC')).toBe(0);
});

test("a forgotten project's past stays out, stored or not and dated or not, and what is new goes in", async () => {
  const sandbox = useSandbox();
  const undated = [
    { kind: 'note', text: 'loose' },
    { kind: 'prompt', session: 'u', text: 'in a session' },
  ];
  await sandbox.json(['import', '-'], { input: jsonLines(undated) });
  claudeSession(sandbox, 'old', ['never stored']);
  await sandbox.json(['forget', '--project']);
  claudeSession(sandbox, 'new', [{ ...says('Since then.'), timestamp: new Date().toISOString() }]);

  await sandbox.json(['import']);
  await sandbox.json(['import', '-'], { input: jsonLines([...undated, { kind: 'note', text: 'fresh' }]) });

  expect((await sandbox.records()).map(outline)).toEqual(['answer: Since then.', 'note: fresh']);
});

test('after forgetting a project, a named file still goes in, and the rest only when the user insists', async () => {
  const sandbox = useSandbox();
  const importFile = (...records) => sandbox.json(['import', '-'], { input: jsonLines(records) });
  const time = '2020-01-01T00:00:00Z';
  await importFile({ id: 1, kind: 'note', time, text: 'first file' });
  await sandbox.json(['forget', '1']);
  claudeSession(sandbox, 'old', ['from a transcript']);
  await sandbox.json(['forget', '--project']);

  expect(
    await importFile({ id: 1, kind: 'note', time, text: 'second file' }, { kind: 'note', text: 'first file' }),
  ).toEqual({ added: 1, duplicates: 1, forgotten: 1, rejected: 0 });
  expect((await sandbox.cli(['import'])).stdout).toContain('0 already there. 1 left out as forgotten');
  const insist = (env?) => sandbox.cli(['import', '--include-forgotten'], { env });
  expect(await insist({ CLAUDECODE: '1' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Only the user'),
  });
  await insist();
  expect((await sandbox.records()).map(outline)).toEqual(['note: second file', 'prompt: from a transcript']);
});

test('a repeat within a session is kept, a copied transcript is not, and a session that went on adds the rest', async () => {
  const sandbox = useSandbox();
  const steps = ['go', ...runs('make'), ...runs('make'), says('Done.')];
  claudeSession(sandbox, 's', steps);
  claudeSession(sandbox, 's', steps, { file: 'copy.jsonl' });
  expect(await sandbox.json(['import'])).toMatchObject({ added: 4 });

  claudeSession(sandbox, 's', [...steps, 'go']);
  expect(await sandbox.json(['import'])).toMatchObject({ added: 1 });
});

test('secrets and private text are not stored, and what was forgotten does not come back', async () => {
  const sandbox = useSandbox();
  const key = `ghp_${'a1B2'.repeat(9)}`;
  claudeSession(sandbox, 's', [`use ${key} <private>my diagnosis</private>`, 'regretted words']);
  await sandbox.json(['import']);
  await sandbox.json(['forget', (await sandbox.records())[1].id]);

  expect(await sandbox.json(['import'])).toMatchObject({ added: 0, duplicates: 2 });
  expect([key, 'my diagnosis', 'regretted words'].flatMap((text) => sandbox.hubFilesHolding(text))).toEqual([]);
});

test('what a pause kept out stays out after a resume, unless the user insists', async () => {
  const sandbox = useInstalled();
  claudeSession(sandbox, 'paused', ['in confidence']);
  claudeSession(sandbox, 'earlier', ['in the open']);
  await sandbox.cli(['pause']);
  await sessionIn(sandbox, { id: 'paused' }).prompt('in confidence');
  await sandbox.cli(['resume']);
  await sandbox.cli(['stop']);

  expect(await sandbox.json(['import'])).toMatchObject({ added: 1, forgotten: 1 });
  expect(sandbox.hubFilesHolding('in confidence')).toEqual([]);
  expect(await sandbox.json(['import', '--include-forgotten'])).toMatchObject({ added: 1 });
});

test('a bad line or file is named, and the rest goes in', async () => {
  const sandbox = useSandbox();
  const file = claudeSession(sandbox, 's', ['before']);
  appendFileSync(file, `{"cut\n${jsonLines([{ type: 'user', message: { content: 'after' }, timestamp: 'never' }])}`);
  const garbled = sandbox.write('.continue/sessions/x.json', '{');

  const { code, stderr } = await sandbox.cli(['import']);

  expect(code).toBe(1);
  expect(stderr).toContain(`${file}, line 2: not a JSON object`);
  expect(stderr).toContain(`${garbled}: not valid JSON`);
  expect((await sandbox.records()).map(outline)).toEqual(['prompt: before', 'prompt: after']);
});

test('a harness that the settings keep out, or whose database cannot be read, is reported as skipped', async () => {
  const sandbox = useSandbox();
  claudeSession(sandbox, 's', ['not for Codex']);
  sandbox.write('.local/share/opencode/opencode.db', 'no database');
  sandbox.write(sandbox.paths.settings, JSON.stringify({ memory: { harnesses: ['codex'] } }));

  expect(await sandbox.json(['import'])).toMatchObject({
    added: 0,
    skipped: [
      { harness: 'opencode', reason: expect.stringMatching(/SQLite|not a database/) },
      { harness: 'claude-code', reason: expect.stringContaining('The settings keep it') },
    ],
  });
});

test.skipIf(process.platform === 'win32')('after Ctrl+C, running it again goes on without doubling', async () => {
  const sandbox = useSandbox();
  const total = 20_000;
  claudeSession(
    sandbox,
    's',
    Array.from({ length: total }, (_, index) => `step ${index % 5000}`),
  );
  const child = spawn(process.execPath, [join(runtimeFolder, 'cli.mjs'), 'import'], {
    cwd: sandbox.project,
    env: sandbox.env,
  });
  const ended = once(child, 'exit');
  await expect.poll(() => existsSync(sandbox.paths.run), { interval: 5, timeout: 30_000 }).toBe(true);
  child.kill('SIGINT');
  expect((await ended)[0]).toBe(130);

  const { added, duplicates } = await sandbox.json(['import']);

  expect(Math.min(added, duplicates)).toBeGreaterThan(0);
  expect(await sandbox.records()).toHaveLength(total);
});

test('lines keep their text and numbers however the bytes arrive, and one over the limit is only counted', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'é', '漢', '😀'), maxLength: 12 });
  const property = fc.asyncProperty(
    fc.array(text),
    fc.constantFrom('\n', '\r\n', '\r'),
    fc.integer({ min: 1, max: 9 }),
    async (texts, ending, size) => {
      const bytes = Buffer.from(texts.join(ending));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      const read = [];
      for await (const line of linesOf(Readable.from(chunks, { objectMode: false }), 10)) read.push(line);
      const lines = texts.map((each, index) => ({ number: index + 1, text: each.length > 10 ? undefined : each }));
      expect(read).toEqual(lines.filter((line) => line.text !== ''));
    },
  );
  await fc.assert(property);
});

test("a file's times may be written as databases write them", async () => {
  const sandbox = useSandbox();
  await sandbox.json(['import', '-'], {
    input: jsonLines([{ kind: 'note', text: 'a', time: '2026-03-04 10:00:00+0130' }]),
  });
  expect(await sandbox.records()).toMatchObject([{ time: '2026-03-04T08:30:00.000Z' }]);
});

test("a prompt from Claude Code's editor is stored as typed, so an import neither repeats it nor undoes forgetting", async () => {
  const sandbox = useInstalled();
  const parts = ['<ide_opened_file>a.ts</ide_opened_file>', '<ide_selection>a\nb</ide_selection>', 'Fix the parser'];
  await sessionIn(sandbox, { id: 's' }).prompt(parts.join('\n'));
  claudeSession(sandbox, 's', [{ type: 'user', message: { content: parts.map((text) => ({ type: 'text', text })) } }]);
  const imported = () => sandbox.json(['import']).then(() => sandbox.records());
  const records = await imported();
  expect(records.map(outline)).toEqual(['prompt: Fix the parser']);
  await sandbox.json(['forget', records[0].id]);
  expect(await imported()).toEqual([]);
});

test("Codex's compressed sessions are reported as skipped, and the others go in", async () => {
  const sandbox = useSandbox();
  const meta = { type: 'session_meta', payload: { id: 's', cwd: sandbox.project } };
  const day = '.codex/sessions/2026/01/01';
  sandbox.write(`${day}/a.jsonl`, jsonLines([meta, { payload: { type: 'user_message', message: 'Build it' } }]));
  for (const file of [`${day}/a`, `${day}/b`, '.codex/archived_sessions/c']) sandbox.write(`${file}.jsonl.zst`, 'x');
  expect(await sandbox.json(['import'])).toMatchObject({
    added: 1,
    skipped: [{ harness: 'codex', reason: expect.stringContaining('2 compressed sessions') }],
  });
});
