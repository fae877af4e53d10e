import { expect, onTestFinished } from 'vitest';
import { processStamp } from '../../src/core/processes/processes';
import { clientOf, sessionIn } from '../support/hooks';
import { connectMcp } from '../support/mcp';

export const userOf = (sandbox) => ({ kind: 'user', folder: sandbox.project });

/** A started session with its name. `calls` speaks to the hub as its MCP server would. */
export async function agentIn(sandbox, options) {
  const { harness = 'claude-code', id, cwd = sandbox.project } = options;
  const session = sessionIn(sandbox, options);
  // On a busy machine a hub may take longer to start than a hook waits, and the session would go unannounced.
  await clientOf(sandbox).call('questions', {});
  const greeting = await session.start();
  const sessions = await clientOf(sandbox).call('liveSessions', { caller: userOf(sandbox), allProjects: true });
  const { name } = sessions.find((each) => each.session === id);
  const shell = { pid: process.pid, isTerminal: false, ids: [id] };
  const calls = (method, params = {}) =>
    clientOf(sandbox).call(method, { caller: { kind: 'user', folder: cwd, shell }, ...params });
  const stop = async (fields?) => {
    const reply = JSON.parse((await session.print('Stop', fields)) || '{}');
    return reply.reason ?? reply.hookSpecificOutput?.additionalContext;
  };
  return { ...session, harness, name, greeting, calls, stop };
}

/** Calls a tool as Claude Code does: announced by a hook, and then through a real MCP client. */
export async function toolsOf(sandbox, agent) {
  const client = await connectMcp(sandbox, { harness: agent.harness });
  onTestFinished(() => client.close());
  return async (name, input = {}) => {
    await agent.print('PreToolUse', { tool_name: `mcp__hub__${name}`, tool_input: input });
    return (await client.callTool({ name, arguments: input })).content[0].text;
  };
}

export function sendAsUser(sandbox, to, text) {
  return clientOf(sandbox).call('send', { caller: userOf(sandbox), to, text });
}

export async function statesIn(sandbox) {
  const messages = await clientOf(sandbox).call('messages', { caller: userOf(sandbox), limit: 100 });
  return messages.map(({ state }) => state);
}

export async function killHub(sandbox) {
  const { pid } = await clientOf(sandbox).running();
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => processStamp(pid)).toBeUndefined();
}
