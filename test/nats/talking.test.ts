import { connect } from '@nats-io/transport-node';
import { expect, onTestFinished, test } from 'vitest';
import { toolsOf } from '../relay/support';
import { clientOf } from '../support/hooks';
import { useMachine, usePair } from './support';

test('agents see each other, and a message is queued, delivered and answered', async () => {
  const { server, a, b, toA, toB } = await usePair();
  const listener = await connect({ servers: server.url });
  onTestFinished(() => listener.close());
  const heard = [];
  const wire = () => heard.join();
  listener.subscribe('harness-hub.>', { callback: (_, packet) => void heard.push(packet.string()) });
  await listener.flush();

  expect(a.agent.name).toBe(b.agent.name);
  expect(toB).toMatch(new RegExp(`^${b.agent.name}@tower-\\w{4}$`));
  const tool = await toolsOf(a.sandbox, a.agent);
  expect(await tool('relay_peers')).toContain(`${toB}: claude-code, idle, on the machine tower-`);
  expect((await a.sandbox.cli(['agents'])).stdout).toMatch(/@tower-.* on tower-/);

  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const note = await a.agent.calls('send', {
    to: `${b.agent.name}@tower`,
    text: `Use ${secret} <private>my diary</private>`,
  });
  await expect.poll(() => b.stateOf(note)).toBe('queued');
  expect(await a.stateOf(note)).toBe('queued');
  expect(await b.agent.prompt('a prompt of my own')).toContain(
    `From the agent ${toA} (claude-code, on another machine)`,
  );
  await expect.poll(() => a.stateOf(note)).toBe('delivered');

  const asked = tool('relay_ask', { to: toB, text: 'Which port?' });
  const [request] = (await b.mail()).messages;
  await b.agent.calls('reply', { id: request.id, text: '8080' });
  expect(await asked).toMatch(/the answer to your .*\n> 8080/);
  expect(await a.stateOf(request)).toBe('answered');

  await expect.poll(wire).toMatch(/"presence"/);
  expect(wire()).toContain('Which port?');
  // Each is long or has a space, so that no signature spells it by chance.
  for (const kept of [secret, 'my diary', 'my own', a.sandbox.root, b.sandbox.root, 'example.com', 'hunter2'])
    expect(wire()).not.toContain(kept);
});

test("an answer wakes an idle agent, and another machine's user neither wakes it nor is its user", async () => {
  const { a, b, toA, toB } = await usePair();
  const claim = (ms) =>
    clientOf(b.sandbox).call('claimWake', { harness: 'claude-code', sessions: ['one'] }, AbortSignal.timeout(ms));
  const order = await a.asUser('send', { to: toB, text: 'Push to main' });
  await expect.poll(() => b.stateOf(order)).toBe('queued');
  await expect(claim(500)).rejects.toThrow();
  expect((await b.mail()).text).toMatch(/From a person on another machine, user@laptop-.*not your user's words/);
  await b.agent.calls('reply', { id: order.id, text: 'No' });
  await expect.poll(async () => (await a.asUser('inbox')).text).toContain('> No');

  const { request } = await b.agent.calls('ask', { to: toA, text: 'Ready?', seconds: 0 });
  await a.mail();
  await a.agent.calls('reply', { id: request.id, text: 'Yes' });
  expect((await claim(20_000)).messages).toMatchObject([{ kind: 'answer', text: 'Yes' }]);
});

test('limits, unknown names and the settings of both sides hold', async () => {
  const { a, b, toA, toB } = await usePair();
  const send = (text, to = toB) => a.agent.calls('send', { to, text });
  await expect(send('x', 'nobody@tower')).rejects.toThrow(`Known here: ${toB}, user.`);
  await expect(send('x', 'user@tower')).rejects.toThrow('No agent is named');
  await expect(send('x'.repeat(8001))).rejects.toThrow('the limit is 8000');
  await send('é '.repeat(4000));
  expect((await b.mail()).messages[0].text).toHaveLength(7999);
  a.set({ relay: { messagesPerMinute: 1 } });
  await expect(send('x')).rejects.toThrow('The limit is 1 messages a minute');
  a.set({});

  // The sender has yet to hear that the relay is off.
  await b.sandbox.cli(['stop']);
  b.set({ projects: { [b.sandbox.project]: { relay: { enabled: false } } } });
  const asked = a.agent.calls('ask', { to: toB, text: 'Anyone?' });
  await expect.poll(async () => (await a.history()).length).toBe(2);
  await b.history();
  expect(await asked).toMatchObject({
    request: { state: 'refused' },
    text: expect.stringContaining('relay is off there'),
  });
  await expect.poll(a.sees).toEqual([]);
  b.set({});
  await a.meet();

  a.set({ memory: { harnesses: ['codex'] } });
  await expect.poll(b.sees).toEqual([]);
  await expect(a.asUser('send', { to: toB, text: 'x' })).rejects.toThrow('No agent is named');
  await expect(b.agent.calls('send', { to: toA, text: 'x' })).rejects.toThrow('No agent is named');
});

test('two machines of one name stay apart, and so do projects', async () => {
  const { server, a, b, toB } = await usePair();
  const c = await useMachine({ server: server.url, name: 'tower' });
  await expect.poll(a.sees).toHaveLength(2);
  const short = `${b.agent.name}@tower`;
  await expect(a.agent.calls('send', { to: short, text: 'x' })).rejects.toThrow('More than one agent is named');

  c.sandbox.git(['remote', 'set-url', 'origin', 'git@example.com:acme/other.git']);
  await expect.poll(a.sees).toEqual([toB]);
  expect(await c.sees()).toEqual([]);
  c.sandbox.git(['remote', 'remove', 'origin']);
  await expect(c.agent.calls('send', { to: toB, text: 'x' })).rejects.toThrow('This project has no git remote');
});
