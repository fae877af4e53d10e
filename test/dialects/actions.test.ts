// What the guard is told of a tool call, and which replies a firing can take.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPatch } from '../../src/connectors/dialects/patchText';
import { hookOf } from '../support/contract';

const cwd = process.cwd();
const claudeLike = (id, event) => (tool_name, tool_input, more?) =>
  hookOf(id, event, { session_id: 's', cwd, tool_name, tool_input, ...more });
const CALLS = {
  claude: claudeLike('claude-code', 'PreToolUse'),
  gemini: claudeLike('gemini', 'BeforeTool'),
  windsurf: claudeLike('windsurf', 'PreToolUse'),
  augment: (name, input) =>
    claudeLike('augment', 'PreToolUse')(name, input, { conversation_id: 's', workspace_roots: [cwd] }),
  hermes: claudeLike('hermes', 'pre_tool_call'),
  cline: (toolName, input) => hookOf('cline', 'beforeTool', { sessionId: 's', cwd, toolCall: { toolName, input } }),
  openclaw: (toolName, params) =>
    hookOf('openclaw', 'before_tool_call', { ctx: { sessionId: 's', workspaceDir: cwd }, event: { toolName, params } }),
  opencode: (tool, args) =>
    hookOf('opencode', 'tool.execute.before', {
      sessionID: 's',
      directory: cwd,
      servers: ['my', 'my.db'],
      input: { tool },
      output: { args },
    }),
};
const replacing = (...replacements) => ({ changes: [{ path: 'a', kind: 'replacements', replacements }] });
const holding = (text) => ({ changes: [{ path: 'a', kind: 'content', text }] });

test.each([
  ['claude', 'Monitor', { command: 'tail -f log' }, { kind: 'shell', command: 'tail -f log' }],
  ['claude', 'PowerShell', { command: 'ls' }, { isPowerShell: true }],
  ['claude', 'Bash', { command: ['echo', "it's"] }, { command: "echo 'it'\\''s'" }],
  ['claude', 'Write', { file_path: 'a', content: '' }, holding('')],
  ['claude', 'Edit', { file_path: 'a', old_string: '', new_string: 'y' }, holding('y')],
  [
    'claude',
    'Edit',
    { file_path: 'a', old_string: 'x', new_string: '', replace_all: true },
    replacing({ before: 'x', after: '', all: true }),
  ],
  [
    'claude',
    'MultiEdit',
    { file_path: 'a', edits: [{ old_string: 'x', new_string: 'y' }, {}] },
    { paths: ['a'], changes: undefined },
  ],
  ['gemini', 'run_shell_command', { command: 'ls', dir_path: 'src' }, { folder: 'src' }],
  [
    'windsurf',
    'mcp_call_tool',
    { server_name: 'db', tool_name: 'query', arguments: '{"sql":"x"}' },
    { arguments: { sql: 'x' } },
  ],
  ['windsurf', 'write_to_process', { text_input: '', bytes_input: 'ls<CR>' }, { kind: 'shell', command: 'ls\n' }],
  ['augment', 'apply_patch', { input: '*** Begin Patch\n*** Delete File: a' }, { kind: 'write', paths: ['a'] }],
  ['hermes', 'execute_code', { code: 'print(1)' }, { kind: 'shell', command: "python3 -c 'print(1)'" }],
  ['openclaw', 'process', { action: 'paste', data: '', text: 'ls' }, { kind: 'shell', command: 'ls' }],
  ['opencode', 'notebook_edit', { path: 'a.ipynb' }, { kind: 'write', paths: ['a.ipynb'] }],
  ['cline', 'run_commands', { commands: ['cd /tmp', 'ls'] }, { command: '(\ncd /tmp\n)\nls' }],
  ['cline', 'editor', { path: 'a', new_text: 'y', insert_line: 2 }, { paths: ['a'], changes: undefined }],
  ['openclaw', 'process', { action: 'write', data: 'ls\n' }, { kind: 'shell', command: 'ls\n' }],
  ['openclaw', 'process', { action: 'poll' }, { kind: 'other' }],
  ['openclaw', 'edit', { path: 'a', edits: [{ oldText: 'x', newText: 'y' }] }, replacing({ before: 'x', after: 'y' })],
  ['opencode', 'my_db_run_query', {}, { kind: 'mcp', server: 'my.db', tool: 'run_query' }],
])('%s: %s %j', (harness, name, input, action) => {
  expect(CALLS[harness](name, input).event.tool).toMatchObject(action);
});

test.each(['\n', '\r\n'])('a patch shows what it adds, changes, deletes and moves, with line ends %j', (end) => {
  const lines = [
    ...['*** Begin Patch', '  *** Add File: new', '+one', '*** Delete File: gone'],
    ...['*** Update File: kept', '@@ top', ' *** Delete File: context', '-x', '+y', '@@', '-z', '*** End of File'],
    ...['*** Update File: old', '*** Move to: moved', '*** Update File: grown', '@@', '+more', '*** End Patch'],
  ];
  const replacements = [
    { before: '*** Delete File: context\nx', after: '*** Delete File: context\ny' },
    { before: 'z', after: '' },
  ];
  expect(readPatch(lines.join(end))).toEqual({
    paths: ['new', 'gone', 'kept', 'old', 'moved', 'grown'],
    changes: [
      { path: 'new', kind: 'content', text: 'one\n' },
      { path: 'gone', kind: 'removal' },
      { path: 'kept', kind: 'replacements', replacements },
      { path: 'old', kind: 'removal' },
      { path: 'grown', kind: 'replacements', replacements: [{ before: '', after: 'more' }] },
    ],
  });
});

test("a patch's added file has its lines, whatever they look like", () => {
  const line = fc.oneof(fc.string(), fc.constantFrom('*** Delete File: b', '@@', '*** End Patch'));
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const text = ['*** Begin Patch', '*** Add File: a', ...lines.map((each) => `+${each}`), '*** End Patch'].join(
        '\n',
      );
      expect(readPatch(text)).toEqual({ paths: ['a'], ...holding(lines.map((each) => `${each}\n`).join('')) });
    }),
  );
});

test('a harness that might approve a question unseen is not asked to show it', () => {
  const inMuse = (permission_mode) => claudeLike('muse', 'PreToolUse')('bash', {}, { permission_mode }).event.can;
  expect(inMuse('default')).toContain('ask');
  expect(inMuse('bypassPermissions')).not.toContain('ask');
  expect(CALLS.cline('run_commands', {}).event.can).not.toContain('ask');
});

test("Windsurf gets the user's answer to a permission request in its own words", () => {
  const { reply } = claudeLike('windsurf', 'PermissionRequest')('exec', {});
  expect(['allow', 'deny'].map((permit) => reply({ permit }).decision)).toEqual(['approve', 'block']);
});

test.each([
  ['claude-code', 'Interrupt', {}, 'interrupt'],
  ['grok', 'StopCancelled', { sessionId: 's' }, 'interrupt'],
  ['cursor', 'stop', { status: 'error' }, 'failure'],
  ['augment', 'Stop', { conversation_id: 's', workspace_roots: [cwd], agent_stop_cause: 'interrupted' }, 'interrupt'],
  ['antigravity', 'Stop', { conversationId: 's', error: 'quota' }, 'failure'],
  ['opencode', 'session.end', { sessionID: 's', directory: cwd }, 'session-end'],
])('%s reports the end of a turn or session at %s', (id, event, payload, kind) => {
  expect(hookOf(id, event, { session_id: 's', cwd, ...payload }).event.kind).toBe(kind);
});
