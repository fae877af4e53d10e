import { expect, test } from 'vitest';
import { useSandbox } from '../support/useSandbox';
import { claudeSession, jsonLines, outline, recorded, runs, says } from './transcripts';

const EDITS = ['shell echo hi', 'read notes.txt', 'write new.txt', 'write notes.txt', 'search'];
const [TIDY, UPDATE] = ['prompt: Tidy up the notes', 'prompt: Update the notes'];
const TIDIED = ['answer: Edited the notes.', 'answer: Read the mail.'];
const UPDATED = 'answer: The notes are updated.';
const FAILURES = ['shell exit 3 (failed)', 'read missing.txt (failed)'];
const NO_FILE = ['shell ls missing.txt (failed)', 'read missing.txt (failed)'];
const CONTINUE_SESSION = '431f28b1-5008-4832-bc43-dc93a0302297';

const CASES = {
  'claude-code': {
    files: { '.claude/projects/p/s.jsonl': 'claude-code.jsonl' },
    branch: 'main',
    holds: [TIDY, ...EDITS, 'search', NO_FILE[0], ...TIDIED],
  },
  codex: {
    files: { '.codex/sessions/2027/01/02/rollout-s.jsonl': 'codex.jsonl' },
    holds: [TIDY, 'shell echo hi', 'shell cat notes.txt', 'write notes.txt new.txt', NO_FILE[0], ...TIDIED],
  },
  codebuddy: {
    files: { '.codebuddy/projects/p/s.jsonl': 'codebuddy.jsonl' },
    holds: [TIDY, ...EDITS, 'search', 'other', ...NO_FILE, ...TIDIED],
  },
  copilot: {
    files: { '.copilot/session-state/s/events.jsonl': 'copilot.jsonl' },
    branch: 'main',
    // The recording lacks the rows of the hook that held the stop, by which alone its reason can be told from a prompt.
    holds: [TIDY, ...EDITS, 'search', ...NO_FILE, TIDIED[0], 'prompt: MK_StopHold you have mail', TIDIED[1]],
  },
  gemini: {
    files: { '.gemini/tmp/p/chats/session-s.jsonl': 'gemini.jsonl' },
    holds: [UPDATE, ...EDITS, 'search', ...FAILURES, UPDATED, 'answer: Message handled.'],
  },
  qwen: {
    files: { '.qwen/projects/p/chats/s.jsonl': 'qwen.jsonl' },
    holds: [UPDATE, ...EDITS, 'search', 'other', ...FAILURES, UPDATED, 'answer: Message handled.'],
  },
  cline: {
    files: {
      '.cline/data/sessions/s/s.json': 'cline.session.json',
      '.cline/data/sessions/s/s.messages.json': 'cline.messages.json',
    },
    holds: [UPDATE, ...EDITS, FAILURES[0], UPDATED],
  },
  continue: {
    files: {
      [`.continue/sessions/${CONTINUE_SESSION}.json`]: 'continue.json',
      '.continue/sessions/sessions.json': 'continue.index.json',
    },
    holds: [UPDATE, ...EDITS, UPDATED],
  },
  pi: {
    files: { '.pi/agent/sessions/--p--/s.jsonl': 'pi.jsonl' },
    holds: [
      'prompt: SCRIPT:main',
      expect.stringMatching(/^shell echo hello/),
      ...['write a.txt', 'read a.txt', 'write a.txt', 'search .', 'search (failed)', 'other'],
      ...['shell touch DENY1 (failed)', 'shell echo REWRITE', FAILURES[0], 'mcp', 'shell touch DENY2 (failed)'],
      ...['answer: All done.', 'answer: Done (14).'],
    ],
  },
};

async function imported(sandbox) {
  await sandbox.json(['import']);
  return sandbox.records();
}

test.for(Object.entries(CASES))("%s's recorded transcript gives its turns, once", async ([harness, expected]) => {
  const sandbox = useSandbox();
  sandbox.git(['init', '-b', 'today']);
  sandbox.write('.gemini/tmp/p/.project_root', sandbox.project);
  for (const [path, name] of Object.entries(expected.files)) sandbox.write(path, recorded(sandbox, name));

  const records = await imported(sandbox);

  expect(records.map(outline)).toEqual(expected.holds);
  for (const record of records) {
    expect(record).toMatchObject({ harness, time: expect.stringMatching(/^2027-01-02T12:/) });
    expect(record.branch).toBe(expected.branch);
    expect(record.text).not.toMatch(/hook_context|system-reminder|Additional guidance/);
  }
  expect(await sandbox.json(['import'])).toMatchObject({ added: 0, duplicates: records.length });
});

test('only what the user typed and what ended a turn is kept, and a subagent gives only its tool calls', async () => {
  const sandbox = useSandbox();
  claudeSession(sandbox, 's', [
    '<command-name>/clear</command-name>',
    '<command-message>ship</command-message>\n<command-name>/ship</command-name>\n<command-args>v2</command-args>',
    says('Let me look.'),
    ...runs('ls'),
    says('Shipped.'),
    '<task-notification>done</task-notification>',
    ...runs('pwd'),
    says('I will now'),
    '[Request interrupted by user]',
    { type: 'user', isCompactSummary: true, message: { content: 'Summary so far' } },
  ]);
  claudeSession(sandbox, 's', ['Explore', ...runs('ls'), says('Found')], { file: 's/subagents/agent-a1.jsonl' });

  const records = await imported(sandbox);

  expect(records.map(outline)).toEqual(['prompt: /ship v2', 'shell ls', 'answer: Shipped.', 'shell pwd', 'shell ls']);
  expect(records.at(-1)).toMatchObject({ session: 's', subagent: 'a1' });
});

test('a prompt typed while Claude Code works is kept, and a notice that it queued itself is not', async () => {
  const sandbox = useSandbox();
  const queued = (prompt, commandMode) => ({
    type: 'attachment',
    attachment: { type: 'queued_command', prompt, commandMode },
  });
  claudeSession(sandbox, 's', [
    ...runs('make'),
    queued('Also tag it', 'prompt'),
    queued([{ type: 'text', text: 'Like this' }, { type: 'image' }], 'prompt'),
    queued('A task ended', 'task-notification'),
  ]);

  expect((await imported(sandbox)).map(outline)).toEqual(['shell make', 'prompt: Also tag it', 'prompt: Like this']);
});

test("a held stop that Gemini shows with its prompt's words is no prompt, and a prompt typed again is", async () => {
  const sandbox = useSandbox();
  sandbox.write('.gemini/tmp/p/.project_root', sandbox.project);
  const user = (text, shown?) => ({ type: 'user', content: [{ text }], displayContent: shown && [{ text: shown }] });
  const messages = [
    user('go'),
    { type: 'gemini', content: 'Done.' },
    user('Run the tests.', 'go'),
    user('Please continue.', 'go'),
    user('go'),
    user('Ship the release.', '/ship'),
    user('Ship the release.', '/ship'),
  ];
  const rows = [{ sessionId: 's' }, ...messages.map((message, at) => ({ id: `m${at}`, ...message }))];
  sandbox.write('.gemini/tmp/p/chats/session-s.jsonl', jsonLines(rows));

  expect((await imported(sandbox)).map(({ text }) => text)).toEqual(['go', 'Done.', 'go', '/ship', '/ship']);
});

test("Gemini's change log is read as it finally stands", async () => {
  const sandbox = useSandbox();
  const message = (id, type, content) => ({ id, type, content });
  sandbox.write('.gemini/projects.json', JSON.stringify({ projects: { [sandbox.project]: 'p' } }));
  const rows = [
    { sessionId: 's' },
    message('1', 'user', [{ text: 'first' }, { text: '<hook_context>added</hook_context>' }]),
    message('2', 'gemini', 'draft'),
    message('2', 'gemini', 'second draft'),
    { $patch: { updates: [{ id: '2', content: 'final' }] } },
    message('3', 'user', 'regretted'),
    message('4', 'gemini', 'undone'),
    { $rewindTo: '3' },
    message('5', 'user', 'removed'),
    { $patch: { removeIds: ['5'] } },
    message('6', 'user', 'last'),
  ];
  sandbox.write('.gemini/tmp/p/chats/session-s.jsonl', jsonLines(rows));

  expect((await imported(sandbox)).map(outline)).toEqual(['prompt: first', 'answer: final', 'prompt: last']);
});

test('a Codex rollout from before there were items is read too, from a moved home', async () => {
  const sandbox = useSandbox();
  const payloads = [
    { type: 'message', role: 'user', content: [{ text: '# AGENTS.md instructions' }] },
    { type: 'user_message', message: 'Build it' },
    { type: 'function_call', name: 'shell', call_id: 'c', arguments: '{"command":["bash","-lc","make all"]}' },
    { type: 'function_call_output', call_id: 'c', output: '{"output":"built","metadata":{"exit_code":0}}' },
    { type: 'agent_message', message: 'Built.' },
  ];
  const meta = { type: 'session_meta', payload: { id: 's', cwd: sandbox.project, git: { branch: 'old' } } };
  sandbox.write('moved/archived_sessions/r.jsonl', jsonLines([meta, ...payloads.map((payload) => ({ payload }))]));

  await sandbox.json(['import'], { env: { CODEX_HOME: `${sandbox.home}/moved` } });

  expect(await sandbox.records()).toMatchObject([
    { text: 'Build it', branch: 'old' },
    { text: 'Bash make all\nbuilt', tool: { outcome: 'ok' } },
    { text: 'Built.' },
  ]);
});

test("an older Codex rollout gives each command's own output and ending, and no patch that did not apply", async () => {
  const sandbox = useSandbox();
  const call = (payload, output) => [
    { call_id: 'c', ...payload },
    { type: 'function_call_output', call_id: 'c', output },
  ];
  const exec = (cmd) => ({ type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd }) });
  const patch = (file) => ({ type: 'custom_tool_call', name: 'apply_patch', input: `*** Add File: ${file}` });
  const payloads = [
    ...call(exec('make'), 'Chunk ID: 1\nWall time: 0 seconds\nProcess exited with code 2\nOutput:\nno rule'),
    ...call(exec('serve'), 'Chunk ID: 2\nProcess running with session ID 7\nOutput:\nExit code: 1'),
    ...call(
      { type: 'local_shell_call', action: { command: ['ls'] } },
      'Exit code: 0\nWall time: 0 seconds\nOutput:\na',
    ),
    ...call(patch('a.txt'), 'Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess.'),
    ...call(patch('b.txt'), 'apply_patch verification failed'),
  ];
  const meta = { type: 'session_meta', payload: { id: 's', cwd: sandbox.project } };
  sandbox.write('.codex/archived_sessions/r.jsonl', jsonLines([meta, ...payloads.map((payload) => ({ payload }))]));

  expect((await imported(sandbox)).map(({ text, tool }) => [text, tool.outcome])).toEqual([
    ['Bash make (failed)\nno rule', 'failed'],
    ['Bash serve\nExit code: 1', 'unknown'],
    ['Bash ls\na', 'ok'],
    ['apply_patch a.txt\nSuccess.', 'ok'],
  ]);
});

test("the reason with which another program's hook held Copilot's stop is no prompt, until the user types it", async () => {
  const sandbox = useSandbox();
  const rows = [
    ['session.start', { sessionId: 's', context: { cwd: sandbox.project } }],
    ['assistant.message', { content: 'Done.' }],
    ['hook.end', { hookType: 'agentStop', output: { decision: 'block', reason: 'Run the tests.' } }],
    ['user.message', { content: 'Run the tests.' }],
    ['user.message', { content: 'Run the tests.' }],
  ];
  sandbox.write('.copilot/session-state/s/events.jsonl', jsonLines(rows.map(([type, data]) => ({ type, data }))));

  expect((await imported(sandbox)).map(outline)).toEqual(['answer: Done.', 'prompt: Run the tests.']);
});
