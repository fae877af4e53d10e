import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { connectMcp } from '../test/support/mcp';
import { runtimeFolder } from '../test/support/sandbox';
import { configuredHook, runIn } from './measure';

export const cliIn =
  (sandbox) =>
  (...args) =>
    runIn(sandbox, [process.execPath, join(runtimeFolder, 'cli.mjs'), ...args]);

/** Runs one of Claude Code's connected hooks, and returns what it printed. */
export const fireIn =
  (sandbox) =>
  (event, session_id, fields = {}) =>
    runIn(
      sandbox,
      configuredHook(sandbox, event),
      JSON.stringify({ session_id, cwd: sandbox.project, hook_event_name: event, ...fields }),
    );

/** An agent that has only the MCP server. `call` gives a tool's text, and throws if the tool failed. */
export async function mcpAgentIn(sandbox, harness) {
  const client = await connectMcp(sandbox, { harness });
  const call = async (name, input = {}) => {
    const { isError, content } = await client.callTool({ name, arguments: { ...input, project: sandbox.project } });
    if (isError) throw new Error(`${name} failed: ${content[0].text}`);
    return content[0].text;
  };
  const [, name] = /^You are (\S+)\./.exec(await call('relay_peers'));
  return { name, call, close: () => client.close() };
}

/** The first thing that `look` finds. */
export async function until(look, everyMs = 2) {
  for (const deadline = performance.now() + 60_000; performance.now() < deadline; await delay(everyMs)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`This never came true: ${look}`);
}

/** One agent asks, and the other answers as soon as its inbox shows the request. */
export async function askAndAnswer(asker, to, answerer) {
  const asking = asker.call('relay_ask', { to, text: 'Which port?' });
  const [, id] = await until(async () => /request (\w+)/.exec(await answerer.call('relay_inbox')));
  await answerer.call('relay_reply', { id, text: 'It is 8080.' });
  if (!(await asking).includes('> It is 8080.')) throw new Error('The answer did not arrive.');
}
