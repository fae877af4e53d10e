// These harnesses have not been run. The payloads are written from their documentation, not recorded.
import { describe, expect, test } from 'vitest';
import { hookOf } from '../support/contract';

const cwd = process.cwd();
const REWRITE = { command: 'true' };
const nested = (hookEventName, fields) => ({ hookSpecificOutput: { hookEventName, ...fields } });
const shellCall = { kind: 'shell', command: 'ls' };
const ownTool = { kind: 'mcp', server: 'hub', tool: 'memory_search' };

/** By harness: what every payload holds, then rows of event, its own fields, what it means, and replies by outcome. */
const CONTRACTS = {
  cursor: {
    always: { conversation_id: 's', cursor_version: '3.20.17', workspace_roots: [cwd] },
    neutral: {},
    rows: [
      ['sessionStart', {}, { kind: 'session-start' }, { inject: { additional_context: 'T' } }],
      ['beforeSubmitPrompt', { prompt: 'hi' }, { kind: 'prompt', text: 'hi' }, { inject: { additional_context: 'T' } }],
      [
        'preToolUse',
        { tool_name: 'Shell', tool_input: { command: 'ls' }, cwd: '/tmp' },
        { tool: shellCall },
        { deny: { permission: 'deny', user_message: 'T', agent_message: 'T' }, rewrite: { updated_input: REWRITE } },
      ],
      [
        'postToolUse',
        { tool_name: 'Shell', tool_output: '{"exitCode":2,"stdout":"no"}' },
        { result: { status: 'failed', output: 'no' } },
        { inject: { additional_context: 'T' } },
      ],
      [
        'postToolUseFailure',
        { tool_name: 'MCP:memory_search', error_message: 'no' },
        { tool: ownTool, result: { status: 'failed', output: 'no' } },
        {},
      ],
      ['afterAgentResponse', { text: 'done' }, { kind: 'answer', text: 'done' }, {}],
      [
        'stop',
        { status: 'completed', loop_count: 1 },
        { kind: 'stop', held: true },
        { hold: { followup_message: 'Stop hook feedback:\nT' } },
      ],
    ],
  },
  windsurf: {
    always: { session_id: 's' },
    env: { DEVIN_PROJECT_DIR: cwd },
    rows: [
      [
        'UserPromptSubmit',
        { prompt: 'hi' },
        { text: 'hi' },
        { inject: nested('UserPromptSubmit', { additionalContext: 'T' }) },
      ],
      [
        'PreToolUse',
        { tool_name: 'exec', tool_input: { command: 'ls' } },
        { tool: shellCall },
        { deny: { decision: 'block', reason: 'T' }, rewrite: nested('PreToolUse', { updatedInput: REWRITE }) },
      ],
      [
        'PostToolUse',
        { tool_name: 'exec', tool_response: { success: false, output: '', error: 'no' } },
        { result: { status: 'failed', output: 'no' } },
        { inject: nested('PostToolUse', { additionalContext: 'T' }) },
      ],
      ['Stop', { last_assistant_message: 'done' }, { answer: 'done' }, { hold: { decision: 'block', reason: 'T' } }],
      ['PostCompaction', {}, { kind: 'compaction' }, {}],
    ],
  },
  antigravity: {
    always: { conversationId: 's', workspacePaths: [cwd] },
    neutral: {},
    rows: [
      [
        'PreInvocation',
        { invocationNum: 1, lastUserInput: 'hi' },
        { kind: 'before-model' },
        { inject: { injectSteps: [{ ephemeralMessage: 'T' }] } },
      ],
      [
        'PostToolUse',
        { toolCall: { name: 'call_mcp_tool', args: { ServerName: 'hub', ToolName: 'memory_search' } }, error: 'no' },
        { tool: ownTool, result: { status: 'failed' } },
        {},
      ],
      [
        'Stop',
        { terminationReason: 'NO_TOOL_CALL' },
        { kind: 'stop' },
        { hold: { decision: 'continue', reason: 'T' } },
      ],
    ],
  },
  hermes: {
    always: { session_id: 's', cwd, tool_name: null, tool_input: null },
    rows: [
      ['on_session_start', {}, { kind: 'session-start' }, {}],
      [
        'pre_llm_call',
        { extra: { user_message: [{ type: 'text', text: 'hi' }] } },
        { text: 'hi' },
        { inject: { context: 'T' } },
      ],
      [
        'pre_tool_call',
        { tool_name: 'terminal', tool_input: { command: 'ls' } },
        { tool: shellCall },
        { deny: { action: 'block', message: 'T' }, rewrite: { action: 'modify', args: REWRITE } },
      ],
      [
        'post_tool_call',
        { tool_name: 'terminal', extra: { result: '{"output":"no","exit_code":1}', status: 'ok' } },
        { result: { status: 'failed', output: 'no' } },
        {},
      ],
      ['post_tool_call', { tool_name: 'mcp_hub_memory_search' }, { tool: ownTool }, {}],
      [
        'pre_verify',
        { extra: { attempt: 0, final_response: 'done' } },
        { answer: '', held: false },
        { hold: { action: 'continue', message: 'T' } },
      ],
      ['post_llm_call', { extra: { assistant_response: 'done' } }, { kind: 'answer', text: 'done' }, {}],
      ['on_session_end', { extra: { completed: true, interrupted: false } }, { kind: 'stop' }, {}],
      ['on_session_finalize', {}, { kind: 'session-end' }, {}],
    ],
  },
  trae: {
    always: { session_id: 's', cwd, workspace_roots: [cwd] },
    rows: [
      [
        'PreToolUse',
        { tool_name: 'RunCommand', tool_input: { command: 'ls' } },
        { tool: shellCall },
        {
          inject: nested('PreToolUse', { additionalContext: 'T' }),
          deny: nested('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: 'T' }),
          ask: nested('PreToolUse', { permissionDecision: 'ask', permissionDecisionReason: 'T' }),
          rewrite: nested('PreToolUse', { updatedInput: REWRITE }),
        },
      ],
      ['Stop', { last_assistant_message: 'done' }, { answer: 'done' }, { hold: { decision: 'block', reason: 'T' } }],
    ],
  },
  grok: {
    always: { sessionId: 's', cwd, workspaceRoot: cwd, hookEventName: 'in_snake_case' },
    rows: [
      ['SessionStart', { source: 'load' }, { reason: 'resume' }, {}],
      ['UserPromptSubmit', { prompt: 'hi' }, { text: 'hi' }, {}],
      [
        'PreToolUse',
        { toolName: 'run_terminal_command', toolInput: { command: 'ls' } },
        { tool: shellCall },
        {
          inject: nested('PreToolUse', { additionalContext: 'T' }),
          deny: { decision: 'deny', reason: 'T' },
          rewrite: nested('PreToolUse', { updatedInput: REWRITE }),
        },
      ],
      [
        'PostToolUse',
        { toolName: 'hub__memory_search', toolResult: 'out', subagentType: 'explore' },
        { tool: ownTool, subagent: 'explore' },
        { inject: nested('PostToolUse', { additionalContext: 'T' }) },
      ],
      [
        'Stop',
        { reason: 'end_turn', lastAssistantMessage: 'done' },
        { answer: 'done' },
        { hold: { decision: 'block', reason: 'T' } },
      ],
    ],
  },
  muse: {
    always: { permission_mode: 'default', session_id: 's', cwd, transcript_path: null },
    rows: [
      [
        'PreToolUse',
        { tool_name: 'bash', tool_input: { command: 'ls' } },
        { tool: shellCall },
        {
          inject: nested('PreToolUse', { additionalContext: 'T' }),
          deny: nested('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: 'T' }),
          ask: nested('PreToolUse', { permissionDecision: 'ask', permissionDecisionReason: 'T' }),
        },
      ],
      ['Stop', { stop_hook_active: true }, { held: true }, { hold: { decision: 'block', reason: 'T' } }],
    ],
  },
  augment: {
    always: { conversation_id: 's', workspace_roots: [cwd] },
    rows: [
      ['PromptSubmit', { user_prompt: 'hi' }, { text: 'hi' }, {}],
      [
        'PreToolUse',
        { tool_name: 'launch-process', tool_input: { command: 'ls' } },
        { tool: shellCall },
        {
          deny: nested('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: 'T' }),
          rewrite: nested('PreToolUse', { updatedInput: REWRITE }),
        },
      ],
      [
        'PostToolUse',
        { tool_name: 'memory_search_hub', tool_output: 'out' },
        { tool: ownTool, result: { status: 'ok', output: 'out' } },
        { inject: nested('PostToolUse', { additionalContext: 'T' }) },
      ],
      [
        'Stop',
        { conversation: { agentTextResponse: 'done' } },
        { answer: 'done' },
        { hold: nested('Stop', { decision: 'block', reason: 'Stop hook feedback:\nT' }) },
      ],
    ],
  },
};

const OUTCOMES = { inject: 'T', deny: 'T', ask: 'T', rewrite: REWRITE, hold: 'T' };

describe.each(Object.entries(CONTRACTS))('harness dialects: %s', (id, { always, env, neutral, rows }) => {
  test.each(rows)('%s', (event, fields, meaning, replies) => {
    const hook = hookOf(id, event, { ...always, ...fields }, env);
    expect(hook.events).toMatchObject([{ harness: id, session: 's', cwd, ...meaning }]);
    expect(hook.reply()).toEqual(neutral);
    for (const [ability, value] of Object.entries(OUTCOMES)) {
      expect(hook.reply({ [ability]: value }), ability).toEqual(replies[ability] ?? neutral);
    }
  });
});

test('Antigravity gets silence before a tool, and never a reply without a decision', () => {
  const toolCall = { name: 'run_command', args: { CommandLine: 'ls', Cwd: cwd } };
  const { event, reply } = hookOf('antigravity', 'PreToolUse', { ...CONTRACTS.antigravity.always, toolCall });
  expect(event.tool).toMatchObject(shellCall);
  expect([{}, { inject: 'T' }, { deny: 'T' }, { ask: 'T' }, { rewrite: { CommandLine: 'true' } }].map(reply)).toEqual([
    undefined,
    undefined,
    { decision: 'deny', reason: 'T' },
    { decision: 'force_ask', reason: 'T' },
    { decision: 'ask', overwrite: { CommandLine: 'true', Cwd: cwd } },
  ]);
});

test.each([
  ['antigravity', 'PreInvocation', { invocationNum: 0, lastUserInput: 'hi' }, ['prompt', 'before-model']],
  ['cursor', 'stop', { status: 'aborted' }, ['interrupt']],
  ['grok', 'Stop', { reason: 'shutdown' }, []],
  ['hermes', 'on_session_end', { extra: { interrupted: true } }, ['interrupt']],
  ['muse', 'PostToolUse', { tool_name: 'submit_reminder_decision' }, []],
])('in %s, %s with %j means %j', (id, event, fields, kinds) => {
  expect(hookOf(id, event, { ...CONTRACTS[id].always, ...fields }).events.map(({ kind }) => kind)).toEqual(kinds);
});

describe('double firing', () => {
  test.each([
    ['cursor', 'claude-code', 'PreToolUse'],
    ['windsurf', 'claude-code', 'PreToolUse'],
    ['trae', 'claude-code', 'PreToolUse'],
    ['grok', 'claude-code', 'PreToolUse'],
    ['grok', 'cursor', 'preToolUse'],
  ])('%s, running the hook of %s, is known by name and answered in its own words', (id, label, event) => {
    const { always, env, rows } = CONTRACTS[id];
    const [, fields, meaning, replies] = rows.find(([name]) => name.toLowerCase() === 'pretooluse');
    const hook = hookOf(
      label,
      event,
      { ...always, ...fields },
      { ...env, ...(id === 'trae' && { TRAE_PROJECT_DIR: cwd }) },
    );
    expect(hook).toMatchObject({ harness: id, source: { label, isBorrowed: true }, event: meaning });
    expect(hook.reply({ deny: 'T' })).toEqual(replies.deny);
  });

  test("Claude Code, started from another harness's terminal, is still Claude Code", () => {
    const env = { CLAUDE_CODE_SESSION_ID: 's', DEVIN_PROJECT_DIR: cwd, TRAE_PROJECT_DIR: cwd };
    expect(hookOf('claude-code', 'Stop', { session_id: 's', cwd }, env).harness).toBe('claude-code');
  });
});
