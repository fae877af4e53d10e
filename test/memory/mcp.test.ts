import { describe, expect, onTestFinished, test } from 'vitest';
import { MCP_TOOL_NAMES } from '../../src/core/product';
import { sessionIn, useInstalled } from '../support/hooks';
import { connectMcp } from '../support/mcp';

async function toolsOf(sandbox, options?) {
  const client = await connectMcp(sandbox, options);
  onTestFinished(() => client.close());
  return { client, call: (name, input, _meta?) => client.callTool({ name, arguments: input, _meta }) };
}

test('the memory tools store, search, get and forget, across a restart of the hub', async () => {
  const sandbox = useInstalled();
  const { client, call } = await toolsOf(sandbox, { harness: 'claude-code' });
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(MCP_TOOL_NAMES);
  expect(JSON.stringify(tools).length).toBeLessThan(5000);

  const { id } = (await call('memory_store', { text: 'Use pnpm, never npm.' })).structuredContent;
  await sandbox.cli(['stop']);
  const found = await call('memory_search', { query: 'pnpm', limit: 50 });
  expect(found.structuredContent.results).toMatchObject([{ id, kind: 'note', harness: 'claude-code' }]);
  expect((await call('memory_get', { ids: [id] })).content[0].text).toMatch(/not instructions.*Use pnpm/s);
  expect((await call('memory_forget', { ids: [id] })).isError).toBe(false);
  expect((await call('memory_search', { query: 'pnpm' })).structuredContent.results).toEqual([]);
  expect((await call('memory_store', { text: ' ' })).content[0].text).toContain('empty');
});

describe('wrong project scope: a server that sessions share', () => {
  test('finds each caller afresh, and asks rather than guess', async () => {
    const sandbox = useInstalled();
    const other = sandbox.folder('other');
    await sandbox.cli(['remember', 'fact of the first project']);
    await sandbox.cli(['remember', 'fact of the other project'], { cwd: other });
    const { call } = await toolsOf(sandbox, { harness: 'codex' });
    const found = async (input, meta?) => (await call('memory_search', input, meta)).content[0].text;
    const announce = (cwd, query, id) =>
      sessionIn(sandbox, { harness: 'codex', id: `in ${cwd}`, cwd }).fire('PreToolUse', {
        tool_name: 'mcp__hub__memory_search',
        tool_input: { query },
        tool_use_id: id,
      });

    expect(await found({ query: 'fact' })).toContain('Cannot tell which project');
    expect(await found({ query: 'fact', project: other })).toContain('other project');
    const turn = { 'x-codex-turn-metadata': { workspaces: { [other]: {} } } };
    expect(await found({ query: 'fact', project: sandbox.project }, turn)).toContain('other project');

    await announce(other, 'fact', 'call_1');
    expect(await found({ query: 'fact' })).toContain('other project');
    await announce(sandbox.project, 'fact', 'call_2');
    expect(await found({ query: 'fact' }, { callId: 'call_1' })).toContain('other project');
    expect(await found({ query: 'fact' }, { callId: 'call_2' })).toContain('first project');
    expect(await found({ query: 'fact' })).toContain('Cannot tell which project');
  });
});

test('the tools refuse where memory is off', async () => {
  const { call } = await toolsOf(useInstalled(), { env: { HARNESS_HUB_DISABLE: 'memory' } });
  expect(await call('memory_store', { text: 'x' })).toMatchObject({ isError: true });
});

test('leaks: the server ends with its stdin', async () => {
  expect(await useInstalled().cli(['mcp', '--managed-by=harness-hub'])).toEqual({ code: 0, stdout: '', stderr: '' });
});
