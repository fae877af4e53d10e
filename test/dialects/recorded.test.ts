// What payloads recorded from the real harnesses mean. The live suite proves the replies.
import { describe, expect, test } from 'vitest';
import { findHarness } from '../../src/connectors/registry';
import { hookOf } from '../support/contract';
import { recordedPayload } from '../support/payloads';

const cwd = process.cwd();
const NOTHING = undefined;
const ownTool = { kind: 'mcp', server: 'hub', tool: 'memory_search' };
const ran = (status, output) => ({ result: { status, output: expect.stringContaining(output) } });
const wrote = (file) => ({ tool: { kind: 'write', paths: [expect.stringContaining(file)] } });

/** By harness and payload. A payload's name starts with its event. */
const MEANINGS = {
  copilot: {
    'sessionStart.resume': { kind: 'session-start', reason: 'resume' },
    'preToolUse.apply_patch': wrote('a.txt'),
    'preToolUse.edit': wrote('notes.txt'),
    'preToolUse.grep': { tool: { kind: 'search', pattern: 'world' } },
    'preToolUse.mcp': { tool: ownTool },
    'postToolUse.bash': ran('ok', 'hi'),
    'postToolUse.bash.failed': ran('failed', 'No such file'),
    'postToolUseFailure.view': { tool: { kind: 'read' }, ...ran('failed', 'does not exist') },
    subagentStart: { session: expect.stringMatching(/^478f/), subagent: expect.stringMatching(/^5e2d/) },
    'notification.permission_prompt': { harness: 'copilot', waitingForUser: true },
    // It is about to try again.
    errorOccurred: NOTHING,
  },
  codebuddy: {
    'UserPromptSubmit.held': { kind: 'prompt', text: '' },
    'PostToolUse.Bash.failed': ran('failed', 'No such file'),
    'PostToolUse.Read.failed': ran('failed', 'Error reading file'),
    'PostToolUse.Edit': wrote('notes.txt'),
    'PostToolUse.mcp': { tool: ownTool },
    'PreToolUse.DeferExecuteTool': NOTHING,
    'PostToolUse.DeferExecuteTool': NOTHING,
    // It holds part of the API key.
    'Notification.auth_success': NOTHING,
  },
  gemini: {
    'BeforeAgent.headless': { kind: 'prompt', text: 'Update the notes' },
    'BeforeTool.edit': wrote('notes.txt'),
    'AfterTool.shell': ran('ok', 'Output: hi'),
    'AfterTool.shell-failed': ran('failed', 'Exit Code: 3'),
    'AfterTool.error': ran('failed', 'no file was found'),
    'AfterTool.mcp': { tool: ownTool, ...ran('ok', 'MK_MCP_RESULT') },
    Notification: { waitingForUser: true },
  },
  qwen: {
    UserPromptSubmit: { kind: 'prompt', text: 'Update the notes' },
    'UserPromptSubmit.tool-result': { kind: 'before-model' },
    'PreToolUse.subagent': { subagent: 'general-purpose-call_1', tool: { kind: 'shell', command: 'echo hi' } },
    'PostToolUse.edit': { ...wrote('notes.txt'), ...ran('ok', 'has been updated') },
    'PostToolUse.mcp': { tool: ownTool },
    'PostToolUseFailure.shell': ran('failed', 'Exit Code: 3'),
    'Notification.idle': { waitingForUser: false },
  },
};

describe.each(Object.entries(MEANINGS))('harness dialects: %s', (id, meanings) => {
  test.each(Object.entries(meanings))('%s', (name, meaning) => {
    const { events } = hookOf(id, name.split('.')[0], recordedPayload(id, name, cwd));
    expect(events).toMatchObject(meaning ? [meaning] : []);
  });
});

test.each([
  ['copilot', 'agentStop', 'userPromptSubmitted'],
  ['gemini', 'AfterAgent', 'BeforeAgent'],
  ['qwen', 'Stop', 'UserPromptSubmit'],
])("a held stop's text is no prompt when %s submits it", (id, stop, submit) => {
  const session = { session_id: 's', cwd };
  const { reason } = hookOf(id, stop, session).reply({ hold: 'You have mail.' });
  expect(reason).toContain('You have mail.');
  expect(hookOf(id, submit, { ...session, prompt: reason }).event).toMatchObject({ kind: 'prompt', text: '' });
});

test('a server whose name starts with ours is not taken for ours', () => {
  const serverOf = (id, event, fields) => hookOf(id, event, { session_id: 's', cwd, ...fields }).event.tool.server;
  const mcp_context = { server_name: 'hub_spot', tool_name: 'list' };
  expect(serverOf('gemini', 'BeforeTool', { tool_name: 'mcp_hub_spot_list', mcp_context })).toBe('hub_spot');
  expect(serverOf('copilot', 'preToolUse', { toolName: 'hub-spot-list' })).toBe('hub-spot');
  expect(serverOf('vscode', 'preToolUse', { tool_name: 'mcp_hub_spot_list' })).not.toBe('hub');
});

test("Claude Code's stop is held calmly only by a version that is known to understand that", () => {
  const holdIn = (AI_AGENT) => findHarness('claude-code').dialect.points.Stop.reply({ hold: 'T' }, {}, { AI_AGENT });
  const blocked = { decision: 'block', reason: 'T' };
  expect([undefined, 'claude-code_2-1-99_harness', 'claude-code_2-1-358_harness'].map(holdIn)).toEqual([
    blocked,
    blocked,
    { hookSpecificOutput: { hookEventName: 'Stop', additionalContext: 'T' } },
  ]);
});
