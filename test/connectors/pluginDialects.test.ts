// The recorded payloads are what each harness hands its plugin. The plugin adds where they come from.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findHarness } from '../../src/connectors/registry';
import { hookOf } from '../support/contract';
import { recordedPayload } from '../support/payloads';

const cwd = '/home/dev/project';
const recorded = (harness, name) => JSON.parse(recordedPayload(harness, name));
const ours = (tool) => ({ kind: 'mcp', server: 'hub', tool });

describe.for(['opencode', 'kilo'])('%s', (id) => {
  const hook = (event, payload) => hookOf(id, event, { directory: cwd, sessionID: 's', ...payload });

  test('a prompt is what the user typed, without the text of a held stop', () => {
    const { output } = recorded(id, 'chat.message');
    output.parts.push({ type: 'text', text: 'Go on.', synthetic: true });
    expect(hook('chat.message', { output }).event).toMatchObject({ kind: 'prompt', text: 'SCRIPT:main', cwd });
  });

  test("a child session is its root's subagent, and its errand is no prompt", () => {
    expect(hook('chat.message', { rootID: 'top', ...recorded(id, 'chat.message') }).events).toEqual([]);
    const { event } = hook('session.idle', { rootID: 'top' });
    expect(event).toMatchObject({ kind: 'subagent-stop', session: 'top', subagent: 's' });
  });

  test.for([
    ['read', { kind: 'read', paths: [`${cwd}/a.txt`] }, { status: 'ok', output: expect.stringContaining('1: one') }],
    ['bash-exit3', { kind: 'shell', command: 'exit 3' }, { status: 'failed' }],
    ['mcp', ours('echo'), { status: 'ok', output: 'echo: hi' }],
  ])('reads the result of %s', ([name, tool, result]) => {
    const { event } = hook('tool.execute.after', recorded(id, `tool.execute.after.${name}`));
    expect(event).toMatchObject({ kind: 'after-tool', tool, result });
  });

  test('a tool that threw is a failed call', () => {
    const { event } = hook('message.part.updated', recorded(id, 'event.message.part.updated.tool-error'));
    const result = { status: 'failed', output: expect.stringContaining('missing.txt') };
    expect(event).toMatchObject({ tool: { kind: 'read' }, result });
  });

  test('harness dialects: a reply holds one decision, and none that the plugin cannot carry out', () => {
    const { event, reply } = hook('tool.execute.before', recorded(id, 'tool.execute.before.apply_patch'));
    expect(event.tool).toMatchObject({ kind: 'write', paths: ['b.txt'] });
    expect(reply({ deny: 'No.', rewrite: { patchText: '' } })).toEqual({ deny: 'No.' });
    expect(reply({ ask: 'Sure?' })).toBeUndefined();
  });

  test('a turn that failed or was interrupted is no stop, and the last turn of a run cannot be held', () => {
    const { error } = recorded(id, 'event.session.error').properties;
    expect(hook('session.idle', { error }).event).toMatchObject({ kind: 'failure', message: error.data.message });
    expect(hook('session.idle', { error: { name: 'MessageAbortedError' } }).event.kind).toBe('interrupt');
    expect(hook('session.idle.last', { answer: 'Done.' }).event).toMatchObject({ answer: 'Done.', can: [] });
  });
});

describe('pi', () => {
  const hook = (event, payload) => hookOf('pi', event, { cwd, sessionId: 's', ...payload });

  test("another extension's message is no prompt", () => {
    const input = recorded('pi', 'input');
    expect(hook('input', input).event).toMatchObject({ kind: 'prompt', text: 'SCRIPT:main', session: 's' });
    expect(hook('input', { ...input, source: 'extension' }).events).toEqual([]);
  });

  test('reads calls, results and the answer', () => {
    expect(hook('tool_call', recorded('pi', 'tool_call.edit')).event.tool).toMatchObject({ kind: 'write' });
    expect(hook('tool_result', recorded('pi', 'tool_result.bash-error')).event.result.status).toBe('failed');
    expect(hook('tool_result', recorded('pi', 'tool_result.mcp')).event.tool).toMatchObject(ours('echo'));
    const stop = hook('agent_before_settle', { outcome: 'completed', ...recorded('pi', 'message_end.assistant') });
    expect(stop.event).toMatchObject({ kind: 'stop', answer: 'All done.', held: false });
  });

  test('double firing: the calls in a script count, and the script does not', () => {
    const nested = hook('tool_result.nested', recorded('pi', 'tool_result.mcp-nested'));
    expect(nested.event).toMatchObject({ kind: 'after-tool', can: [] });
    expect(hook('tool_result', recorded('pi', 'tool_result.codemode-error')).event.kind).toBe('before-model');
  });
});

describe('openclaw', () => {
  function hook(point, name, { event = {}, ctx = {} } = {}) {
    const payload = recorded('openclaw', name);
    const context = { workspaceDir: cwd, ...payload.ctx, ...ctx };
    return hookOf('openclaw', point, { event: { ...payload.event, ...event }, ctx: context });
  }

  test.for([
    [{}, 'SCRIPT:main'],
    [{ trigger: 'heartbeat' }, ''],
    [{ inputProvenance: { kind: 'inter_session' } }, ''],
  ])('only what a person sent is a prompt: %j', ([ctx, text]) => {
    expect(hook('before_prompt_build', 'before_prompt_build', { ctx }).event).toMatchObject({ kind: 'prompt', text });
  });

  test('double firing: a call through the wrapper counts once, as the real tool', () => {
    expect(hook('before_tool_call', 'before_tool_call.tool_call').events).toEqual([]);
    expect(hook('before_tool_call', 'before_tool_call.mcp').event.tool).toMatchObject(ours('echo'));
    const event = { args: { id: 'mcp:hub:hub__echo', args: { text: 'hi' } } };
    const after = hook('tool_result', 'after_tool_call.tool_call', { event }).event;
    expect(after).toMatchObject({ tool: ours('echo'), result: { output: 'echo: hi' } });
  });

  test('reads calls, results, subagents and the answer', () => {
    expect(hook('before_tool_call', 'before_tool_call.apply_patch').event.tool.paths).toHaveLength(1);
    expect(hook('before_tool_call', 'before_tool_call.exec-subagent').event.subagent).toBeDefined();
    const { event } = hook('tool_result', 'tool_result_middleware');
    expect(event).toMatchObject({ subagent: undefined, tool: { kind: 'shell' }, result: { status: 'ok' } });
    expect(hook('before_agent_finalize', 'before_agent_finalize').event.answer).toBe('All done.');
  });
});

describe('cline', () => {
  const hook = (event, payload) => hookOf('cline', event, { cwd, sessionId: 's', ...payload });
  const toolOf = (toolName, input) => hook('beforeTool', { toolCall: { toolName, input } }).event.tool;

  // These were recorded from its hook files, which get the same input and output as a plugin.
  test.for([
    ['shell', { kind: 'shell', command: 'echo hi' }, { status: 'ok', output: 'hi\n' }],
    ['shell-failed', { kind: 'shell' }, { status: 'failed' }],
    ['read', { kind: 'read', paths: [`${cwd}/notes.txt`] }, { output: '1 | hello world' }],
    ['edit', { kind: 'write', paths: [`${cwd}/notes.txt`] }, { status: 'ok' }],
    ['mcp', ours('memory_search'), { output: 'MK_MCP_RESULT' }],
  ])('reads the result of %s', ([fixture, tool, result]) => {
    const { name, input, output } = recorded('cline', `PostToolUse.${fixture}`).tool_result;
    const { event } = hook('afterTool', { toolCall: { toolName: name, input }, result: { output } });
    expect(event).toMatchObject({ tool, result });
  });

  test.for([
    ['ls', 'ls'],
    [['ls', 'pwd'], 'ls\npwd'],
    [{ commands: 'ls' }, 'ls'],
    [{ command: 'ls' }, 'ls'],
    [{ cmd: 'ls' }, 'ls'],
    [{ command: 'echo', args: ["it's; here"] }, "echo 'it'\\''s; here'"],
    [{ commands: ['pwd', { command: 'ls', args: ['-l'] }] }, 'pwd\nls -l'],
  ])('guard miss: finds the command in %j', ([input, command]) => {
    expect(toolOf('run_commands', input).command).toBe(command);
  });

  test.for([['a'], [['a']], [{ paths: ['a'] }], [{ file_paths: 'a' }], [{ files: ['a'] }], [{ path: 'a' }]])(
    'finds the file in %j',
    ([input]) => expect(toolOf('read_files', input).paths).toEqual(['a']),
  );

  test("a prompt loses its wrapper, and Cline's own reminder is none", () => {
    const said = (text, metadata?) =>
      hook('beforeRun', { message: { role: 'user', content: [{ type: 'text', text }], metadata } }).event.text;
    expect(said('<user_input mode="act">Two\nlines</user_input>')).toBe('Two\nlines');
    expect(said('This run is not complete.', { displayRole: 'system' })).toBe('');
  });
});

test.for(['opencode', 'pi', 'openclaw', 'cline'])('%s reads any JSON in any field without throwing', (id) => {
  const fields = 'input output event ctx toolCall result message properties error content'.split(' ');
  const payloads = fc.dictionary(fc.constantFrom(...fields), fc.jsonValue());
  const { points } = findHarness(id).dialect;
  fc.assert(
    fc.property(payloads, (payload) => {
      for (const point of Object.values(points)) expect(() => point.read(payload)).not.toThrow();
    }),
  );
});
