// The MCP server's side of waking, against the real hub. The inboxes here are the tests' own sockets.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { WAKE_NOTICE } from '../../src/connectors/running/waking';
import { hookOf } from '../support/contract';
import { clientOf, launch, sessionIn, useInstalled } from '../support/hooks';
import { connectMcp } from '../support/mcp';

const MAIL = 'Count the barrels too.';

/** This process stands for Claude Code: it runs the hooks and starts the server. */
async function idleSession(sandbox, env = {}) {
  const session = sessionIn(sandbox);
  await session.prompt('Count the crates.');
  await session.answer('There are 42.');
  const mcp = await connectMcp(sandbox, { harness: 'claude-code', env });
  onTestFinished(() => mcp.close());
  const notifications = [];
  mcp.fallbackNotificationHandler = async (notification) => void notifications.push(notification);
  return { session, mcp, notifications, ...(await mailIn(sandbox)) };
}

/** The user's mail to the project's one session. */
async function mailIn(sandbox) {
  const [hub, caller] = [clientOf(sandbox), { kind: 'user', folder: sandbox.project } as const];
  const [{ name: to }] = (await hub.call('peers', { caller })).peers;
  const send = (text) => hub.call('send', { caller, to, text });
  const states = async () => (await hub.call('messages', { caller, limit: 9 })).map(({ state }) => state);
  return { hub, send, states };
}

test('relay loses or nags: a channel that nobody hears is rung once for each message, and delivers none', async () => {
  const { session, mcp, notifications, send, states } = await idleSession(useInstalled());
  expect(mcp.getServerCapabilities().experimental).toEqual({ 'claude/channel': {} });

  await send(MAIL);
  await expect.poll(() => notifications.length).toBe(1);
  await send('And the sacks.');
  await expect.poll(() => notifications.length).toBe(2);

  expect(notifications[0]).toMatchObject({ method: 'notifications/claude/channel', params: { content: WAKE_NOTICE } });
  expect(await states()).toEqual(['queued', 'queued']);
  expect(await session.prompt('Go on.')).toContain(MAIL);
  expect(await states()).toEqual(['delivered', 'delivered']);
  expect(notifications).toHaveLength(2);
});

test.skipIf(process.platform === 'win32')("the session's inbox is rung after the hub has moved", async () => {
  const sandbox = useInstalled();
  const path = join(sandbox.root, 'inbox');
  const inbox = createServer().listen(path);
  onTestFinished(() => void inbox.close());
  const env = { CLAUDE_CODE_MESSAGING_SOCKET: path, CLAUDE_CODE_MESSAGING_TOKEN: 'made-up' };
  const { session, hub, send, notifications } = await idleSession(sandbox, env);
  const rung = once(inbox, 'connection').then(([socket]) => text(socket));
  await hub.stop();

  await send(MAIL);

  const lines = (await rung).trim().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toEqual([
    { type: 'auth', token: 'made-up' },
    { type: 'user', message: { role: 'user', content: WAKE_NOTICE } },
  ]);
  expect(await session.prompt(WAKE_NOTICE)).toContain(MAIL);
  expect(notifications).toEqual([]);
  expect((await sandbox.records()).map(({ text }) => text)).toEqual(['Count the crates.', 'There are 42.']);
});

test('a server that waits to wake its session starts no hub', async () => {
  const sandbox = useInstalled();
  const mcp = await connectMcp(sandbox, { harness: 'claude-code' });
  await mcp.listTools();
  await mcp.close();
  expect(await clientOf(sandbox).running()).toBeUndefined();
});

test('relay loses or nags: where text may vanish, mail is announced and stays queued', async () => {
  const sandbox = useInstalled();
  const payload = JSON.stringify({ conversation_id: 's', workspace_roots: [sandbox.project] });
  const fire = async (event) => (await launch(sandbox, 'augment', event, payload)).stdout;
  await fire('SessionStart');
  const { send, states } = await mailIn(sandbox);
  await send(MAIL);

  const announcement = expect.stringContaining('Your inbox has 1 message.');
  expect([await fire('SessionStart'), await fire('Stop'), await fire('Stop')]).toEqual([
    announcement,
    announcement,
    '',
  ]);
  expect(await states()).toEqual(['queued']);
  expect(await fire('PostToolUse')).toContain(MAIL);
});

test('relay loses or nags: Gemini CLI is given no text after a failed tool, since it would drop it', () => {
  const after = (tool_response) =>
    hookOf('gemini', 'AfterTool', { session_id: 's', cwd: process.cwd(), tool_response });
  expect(after({ llmContent: 'ok' }).event.can).toEqual(['inject']);
  expect(after({ error: { message: 'No such file.' } }).event.can).toEqual([]);
});
