import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, renameSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { socketPath } from '../../src/hookServer/socket/endpoint';
import { encodeRequest } from '../../src/hookServer/socket/wire';
import { HANDED_OVER, hookRequest } from '../../src/shims/hookHeader';
import { bearer, CLI, call, http, INITIALIZE, openSession, start } from '../gateway/support';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';
import { agentIn, killHub, sendAsUser, statesIn, userOf } from './support';

const onPosix = test.runIf(process.platform !== 'win32');
const edit = { tool_name: 'Edit', tool_input: { file_path: 'a.ts', old_string: 'a', new_string: 'b' } };

/** The hub answers what `ask` sends, and the answer goes nowhere. With `kill`, the hub then dies before the asker gives up. */
async function losingReplies(sandbox, ask, { kill = false, onReply = () => {} } = {}) {
  const { pid } = await clientOf(sandbox).running();
  const [address, aside] = [socketPath(sandbox.machine), `${socketPath(sandbox.machine)}2`];
  renameSync(address, aside);
  const proxy = createServer((asker) => {
    const hub = connect(aside).on('error', () => {});
    asker.on('error', () => {}).pipe(hub, { end: false });
    hub.on('data', (reply) => {
      if (!reply.includes('ok ')) return;
      if (kill) process.kill(pid, 'SIGKILL');
      onReply();
    });
  });
  await once(proxy.listen(address), 'listening');
  try {
    return await ask();
  } finally {
    proxy.close();
    renameSync(aside, address);
  }
}

onPosix('mail and recalled text come once with the next hook, when the hub died before its reply got out', async () => {
  const sandbox = useInstalled();
  await sandbox.cli(['remember', 'The walrus service listens on port 8080']);
  await agentIn(sandbox, { id: 'other' });
  const agent = sessionIn(sandbox, { id: 'one' });
  expect(await losingReplies(sandbox, () => agent.start())).toBe('');
  await sendAsUser(sandbox, 'one', 'first');
  expect(await losingReplies(sandbox, () => agent.prompt('go'), { kill: true })).toBe('');
  await sendAsUser(sandbox, 'one', 'second');
  expect(await agent.prompt('go')).toMatch(/port 8080.*> first.*> second/s);
  expect([await agent.prompt('go'), readdirSync(sandbox.paths.unheard)]).toEqual(['', []]);
});

onPosix('a stop whose hold was lost leaves the session idle, so its mail wakes it', async () => {
  const sandbox = useInstalled();
  const agent = await agentIn(sandbox, { id: 'one' });
  await sendAsUser(sandbox, agent.name, 'news');
  expect(await losingReplies(sandbox, agent.stop, { kill: true })).toBeUndefined();
  const claim = await clientOf(sandbox).call('claimWake', { harness: 'claude-code', sessions: ['one'] });
  expect(claim.text).toContain('> news');
});

onPosix('a reminder and a collision warning that were lost come again', async () => {
  const sandbox = useInstalled();
  const [first, second] = [await agentIn(sandbox, { id: 'one' }), await agentIn(sandbox, { id: 'two' })];
  await first.print('PostToolUse', edit);
  await first.calls('ask', { to: second.name, text: 'Which port?', seconds: 0 });
  await second.shell('ls');
  await losingReplies(sandbox, () => Promise.all([second.stop(), second.print('PreToolUse', edit)]));
  await expect.poll(() => readdirSync(sandbox.paths.unheard)).toEqual([]);
  expect(await second.fire('PreToolUse', edit)).toContain(`${first.name} (claude-code) changed`);
  expect(await second.stop()).toContain('You have not answered');
});

onPosix('a call that is cancelled while its mail is on the way leaves that mail queued', async () => {
  const sandbox = useInstalled();
  const agent = await agentIn(sandbox, { id: 'one' });
  await agent.calls('send', { to: 'user', text: 'done' });
  const cancelling = new AbortController();
  const inbox = () => clientOf(sandbox).call('inbox', { caller: userOf(sandbox) }, cancelling.signal);
  await expect(losingReplies(sandbox, inbox, { onReply: () => cancelling.abort() })).rejects.toThrow('aborted');
  await expect.poll(() => statesIn(sandbox)).toEqual(['queued']);
});

onPosix.each(['the pipe', 'a plugin'])('mail stays queued when nobody reads what %s prints', async (way) => {
  const sandbox = useInstalled();
  const agent = await agentIn(sandbox, { id: 'one' });
  await sendAsUser(sandbox, agent.name, 'news');
  const payload = Buffer.from(JSON.stringify({ session_id: 'one', cwd: sandbox.project, prompt: 'go' }));
  const firing = { harness: 'claude-code', event: 'UserPromptSubmit', flags: [], parent: process.pid };
  const [args, input] =
    way === 'the pipe'
      ? [[firing.harness, firing.event], payload]
      : [[HANDED_OVER.retry], encodeRequest(hookRequest(firing, payload))];
  const hook = spawn(join(sandbox.paths.bin, 'hook'), args, { env: sandbox.env });
  onTestFinished(() => void hook.kill());
  await once(hook.stdout.destroy(), 'close');
  hook.stdin.end(input);
  expect(await once(hook, 'exit')).toEqual([0, null]);
  await killHub(sandbox);
  expect(await agent.shell('ls')).toContain('> news');
});

onPosix.each(['stdio', 'HTTP'])('an answer stays queued when the asker has hung up on %s', async (way) => {
  const sandbox = useInstalled();
  const agent = await agentIn(sandbox, { id: 'one' });
  const input = { to: 'user', text: 'Which port?' };
  const server = start(sandbox, [...CLI, 'mcp', '--harness', 'claude-code', ...(way === 'HTTP' ? ['--http'] : [])]);
  await agent.print('PreToolUse', { tool_name: 'mcp__hub__relay_ask', tool_input: input });
  let hangUp = () => server.child.stdin.end();
  if (way === 'HTTP') {
    const url = await server.url();
    ({ hangUp } = await http(url, await openSession(url, bearer(sandbox)), call(1, 'relay_ask', input)));
  } else {
    await server.ask(INITIALIZE);
    server.send(call(1, 'relay_ask', input));
  }
  const patiently = { timeout: 10_000 };
  await expect.poll(() => statesIn(sandbox), patiently).toEqual(['queued']);
  // With no hub's watch on it, the note that the asker has given up stays to be seen.
  const { pid } = await clientOf(sandbox).running();
  process.kill(pid, 'SIGSTOP');
  try {
    hangUp();
    await expect.poll(() => readdirSync(sandbox.paths.unheard), patiently).toHaveLength(1);
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  const caller = userOf(sandbox);
  const [{ id }] = (await clientOf(sandbox).call('inbox', { caller })).messages;
  await clientOf(sandbox).call('reply', { caller, id, text: 'Port 8080' });
  expect(await agent.shell('ls')).toContain('> Port 8080');
});
