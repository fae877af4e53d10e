import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { killHub } from '../relay/support';
import { usePair } from './support';

const textsOf = async (machine) => (await machine.history()).map(({ text }) => text);

test('1,000 messages arrive once and in order, while the server is restarted and both hubs are killed', async () => {
  const { server, a, b, toB } = await usePair();
  const restart = (signal) => server.stop(signal).then(() => server.start());
  const blows = {
    150: () => restart('SIGTERM'),
    350: () => restart('SIGKILL'),
    550: () => killHub(b.sandbox).then(b.sees),
    750: () => killHub(a.sandbox),
  };
  const sent = Array.from({ length: 1000 }, (_, at) => `message ${at}`);
  for (const [at, text] of sent.entries()) {
    // Each blow falls while mail is flowing.
    if (blows[at + 20]) await expect.poll(async () => (await textsOf(b)).length).toBeGreaterThan(at - 100);
    await a.agent.calls('send', { to: toB, text });
    await blows[at]?.();
  }
  await expect.poll(async () => (await textsOf(b)).at(-1), { interval: 250 }).toBe(sent.at(-1));
  const read = [];
  for (let left = 1; left > 0; ) {
    const mail = await b.agent.calls('inbox');
    read.push(...mail.messages.map(({ text }) => text));
    left = mail.left;
  }
  expect(read).toEqual(sent);
  await expect.poll(async () => (await a.history()).filter(({ state }) => state === 'delivered').length).toBe(1000);
});

test('mail waits on disk while the server is down, and on the server while the recipient is', async () => {
  const { server, a, b, toB } = await usePair();
  await server.stop();
  await Promise.all([killHub(a.sandbox), killHub(b.sandbox)]);
  const message = await a.agent.calls('send', { to: toB, text: 'kept' });
  await killHub(a.sandbox);
  expect(await a.stateOf(message)).toBe('queued');
  await server.start();
  await expect.poll(() => a.sandbox.read(`${a.sandbox.paths.state}/messages.jsonl`)).toContain('"isPosted":true');
  await killHub(a.sandbox);
  await server.stop();
  await server.start();
  expect((await b.mail()).messages).toMatchObject([{ text: 'kept' }]);
  await expect.poll(() => a.stateOf(message)).toBe('delivered');
});

test('a letter that is sent again over a link that went silent arrives once', async () => {
  const { server, a, b, toB } = await usePair();
  server.signal('SIGSTOP');
  for (const text of ['first', 'second']) await a.agent.calls('send', { to: toB, text });
  await expect.poll(a.problem).toContain('timeout');
  server.signal('SIGCONT');
  await expect.poll(() => textsOf(b)).toEqual(['first', 'second']);
  await expect.poll(a.problem).toBe('');
});

test('letters and receipts that the server lost with its store are sent again, and arrive once and in order', async () => {
  const { server, a, b, toB } = await usePair();
  const timesPosted = ({ sandbox }) =>
    sandbox.read(`${sandbox.paths.state}/messages.jsonl`).split('"isPosted":true').length - 1;
  const read = await a.agent.calls('send', { to: toB, text: 'read' });
  await expect.poll(() => textsOf(b)).toEqual(['read']);
  await killHub(b.sandbox);
  await a.agent.calls('send', { to: toB, text: 'waiting' });
  await expect.poll(() => timesPosted(a)).toBe(2);
  await killHub(a.sandbox);

  const loseStore = async () => {
    await server.stop();
    rmSync(server.sandbox.folder('store'), { recursive: true });
    await server.start();
  };
  await loseStore();
  expect((await b.mail()).messages).toMatchObject([{ text: 'read' }]);
  await expect.poll(() => timesPosted(b)).toBe(1);
  await loseStore();

  await a.agent.calls('send', { to: toB, text: 'later' });
  await expect.poll(() => textsOf(b)).toEqual(['read', 'waiting', 'later']);
  await expect.poll(() => a.stateOf(read)).toBe('delivered');
});
