// VS Code has not been run: its payloads here are written from its documentation. Copilot's are recorded.
import { appendFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readSettledHook } from '../../src/hookServer/hooks/hook';
import { hookOf } from '../support/contract';
import { recordedPayload } from '../support/payloads';
import { useSandbox } from '../support/useSandbox';

const cwd = process.cwd();
const IN_COPILOT = { COPILOT_PROJECT_DIR: cwd };
const NOON = Date.parse('2027-01-02T12:00:00Z');
const at = (seconds) => new Date(NOON + seconds * 1000).toISOString();
const row = (type, content, seconds, more = {}) =>
  `${JSON.stringify({ type, data: { content }, timestamp: at(seconds), ...more })}\n`;
const nested = (hookEventName, fields) => ({ hookSpecificOutput: { hookEventName, ...fields } });
const local = (hook_event_name, fields = {}) => ({
  hook_event_name,
  session_id: 's',
  timestamp: at(0),
  cwd,
  ...fields,
});

describe("double firing: Copilot runs a project's Claude Code hooks", () => {
  const borrowed = (name) =>
    hookOf('claude-code', name.split('.')[0], recordedPayload('copilot', name, cwd), IN_COPILOT);

  test.each([
    ['PreToolUse.pascal.Edit', { tool: { kind: 'write', paths: [expect.stringContaining('notes.txt')] } }],
    ['PreToolUse.pascal.Edit.patch', { tool: { kind: 'write', paths: ['a.txt'] } }],
    ['PostToolUse.pascal.Bash.failed', { result: { status: 'failed' } }],
    ['UserPromptSubmit.pascal.subagent', { session: expect.stringMatching(/^478f/), subagent: expect.any(String) }],
  ])('%s is read as its own, and known for a copy', (name, meaning) => {
    expect(borrowed(name)).toMatchObject({ source: { isBorrowed: true }, event: { harness: 'copilot', ...meaning } });
  });

  test("a subagent's stop is not the session's", () => {
    expect(borrowed('Stop.pascal.subagent').events).toEqual([]);
  });

  test("text is worded as Copilot's, and a verdict as Claude Code's", () => {
    expect(borrowed('PostToolUse.pascal.Bash.failed').reply({ inject: 'T' })).toEqual({ additionalContext: 'T' });
    expect(borrowed('PreToolUse.pascal.Edit').reply({ deny: 'T' })).toEqual(
      nested('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: 'T' }),
    );
  });
});

describe("VS Code's Local engine", () => {
  test('is named as the caller of the shared file, which is its own, and of a Claude Code hook, which is a copy', () => {
    const payload = local('UserPromptSubmit', { prompt: 'hi' });
    const event = { harness: 'vscode', kind: 'prompt', text: 'hi' };
    expect(hookOf('copilot', 'userPromptSubmitted', payload)).toMatchObject({ event, source: { isBorrowed: false } });
    expect(hookOf('claude-code', 'UserPromptSubmit', payload)).toMatchObject({ event, source: { isBorrowed: true } });
  });

  test("does not claim another harness's payload that also has a time", () => {
    const payload = local('Stop', { transcript_path: '/home/dev/.gemini/tmp/chat.jsonl' });
    expect(hookOf('claude-code', 'Stop', payload).harness).not.toBe('vscode');
  });

  test.each([
    ['run_in_terminal', { command: 'ls' }, { kind: 'shell', command: 'ls' }],
    ['read_file', { filePath: 'a' }, { kind: 'read', paths: ['a'] }],
    ['multi_replace_string_in_file', { replacements: [{ filePath: 'a' }, { filePath: 'b' }] }, { paths: ['a', 'b'] }],
    ['apply_patch', { input: '*** Begin Patch\n*** Delete File: a\n' }, { kind: 'write', paths: ['a'] }],
    ['mcp_hub_memory_search', {}, { kind: 'mcp', server: 'hub', tool: 'memory_search' }],
  ])('reads a call to %s', (tool_name, tool_input, action) => {
    expect(hookOf('copilot', 'preToolUse', local('PreToolUse', { tool_name, tool_input })).event.tool).toMatchObject(
      action,
    );
  });

  test.each([
    ['sessionStart', 'SessionStart', { inject: 'T' }, { additionalContext: 'T' }],
    ['preToolUse', 'PreToolUse', { ask: 'T' }, { permissionDecision: 'ask', permissionDecisionReason: 'T' }],
    ['preToolUse', 'PreToolUse', { rewrite: { command: 'true' } }, { updatedInput: { command: 'true' } }],
    ['agentStop', 'Stop', { hold: 'T' }, { decision: 'block', reason: 'T' }],
  ])('replies to %s under its own name %s, all inside hookSpecificOutput', (event, name, outcome, fields) => {
    expect(hookOf('copilot', event, local(name)).reply(outcome)).toEqual(nested(name, fields));
  });
});

describe('an answer that is only in the transcript', () => {
  const stopOn = (transcriptPath) => ({ sessionId: 's', cwd, timestamp: NOON + 10_000, transcriptPath });
  const answerIn = (text) =>
    hookOf('copilot', 'agentStop', stopOn(useSandbox().write('events.jsonl', text))).event.answer;
  const answered = row('user.message', 'Why?', 1) + row('assistant.message', 'Because.', 2);

  test.each([
    ['the last message', answered, 'Because.'],
    ['found at the end of a long file', row('tool.execution_complete', 'é'.repeat(3e6), 0) + answered, 'Because.'],
    ['found before a half-written row', `${answered}{"type":"assist`, 'Because.'],
    ["not a subagent's", answered + row('assistant.message', 'Sub.', 3, { agentId: 'a' }), 'Because.'],
    [
      "not a later turn's",
      answered + row('user.message', 'And?', 20) + row('assistant.message', 'So.', 21),
      'Because.',
    ],
    ["not an earlier turn's", answered + row('user.message', 'And?', 3), ''],
  ])('is %s', (_title, text, answer) => {
    expect(answerIn(text)).toBe(answer);
  });

  test.each([cwd, 'missing.jsonl', 'a\0b', 7])('is empty when the path is %j, and the stop still counts', (path) => {
    expect(hookOf('copilot', 'agentStop', stopOn(path)).event).toMatchObject({ kind: 'stop', answer: '' });
  });

  test('is waited for while Copilot has yet to write it', async () => {
    const file = useSandbox().write('events.jsonl', row('user.message', 'Why?', 1));
    const header = { id: 'test', harness: 'copilot', event: 'agentStop' };
    const hook = readSettledHook({ header, body: Buffer.from(JSON.stringify(stopOn(file))) });
    appendFileSync(file, row('assistant.message', 'Because.', 2) + row('hook.start', '', 10));
    expect((await hook).events).toMatchObject([{ answer: 'Because.' }]);
  });

  test("is VS Code's too", () => {
    const transcript_path = useSandbox().write('GitHub.copilot-chat/s.jsonl', answered);
    const { event } = hookOf('copilot', 'agentStop', local('Stop', { transcript_path, timestamp: at(10) }));
    expect(event).toMatchObject({ harness: 'vscode', answer: 'Because.' });
  });

  test("replaces Gemini's repeat of the earlier answers after a held stop", () => {
    const transcript_path = useSandbox().write('chat.jsonl', '{"type":"gemini","content":"Message handled."}\n');
    const payload = { ...JSON.parse(recordedPayload('gemini', 'AfterAgent.held', cwd)), transcript_path };
    expect(hookOf('gemini', 'AfterAgent', payload).event).toMatchObject({ held: true, answer: 'Message handled.' });
  });
});
