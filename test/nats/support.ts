import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { delimiter } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { openProblems } from '../../src/core/problems';
import { agentIn, userOf } from '../relay/support';
import { clientOf, useInstalled } from '../support/hooks';
import { useSandbox } from '../support/useSandbox';

/** A real nats-server on a free loopback port, which is not yet started. It keeps its store across restarts. */
export async function useServer() {
  const sandbox = useSandbox();
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as { port: number };
  await once(probe.close(), 'close');
  let child: ChildProcess | undefined;
  const start = (...flags) => {
    const args = ['-js', '-sd', sandbox.folder('store'), '-a', '127.0.0.1', '-p', `${port}`, ...flags];
    // Debian puts it where a user's PATH does not look.
    const env = { ...sandbox.env, PATH: `${sandbox.env.PATH}${delimiter}/usr/sbin` };
    child = spawn('nats-server', args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
    let log = '';
    return new Promise((ready, fail) => {
      child.on('error', (cause) => fail(new Error('This suite needs nats-server 2.9 or later.', { cause })));
      child.on('exit', () => fail(new Error(log)));
      child.stderr.on('data', (text) => {
        log += text;
        if (log.includes('Server is ready')) ready(undefined);
      });
    });
  };
  const stop = async (signal = 'SIGKILL') => {
    if (child?.pid && child.kill(signal)) await once(child, 'exit');
  };
  onTestFinished(() => stop());
  return { port, url: `nats://127.0.0.1:${port}`, sandbox, start, stop, signal: (name) => child?.kill(name) };
}

/** A home with a clone of the project, and one agent at work in it. */
export async function useMachine(machines, { remote = 'git@example.com:acme/shop.git', id = 'one' } = {}) {
  const sandbox = useInstalled();
  sandbox.git(['init']);
  if (remote) sandbox.git(['remote', 'add', 'origin', remote]);
  const set = (settings) =>
    sandbox.write(
      sandbox.paths.settings,
      JSON.stringify({ machines, relay: { messagesPerMinute: 5000 }, ...settings }),
    );
  set({});
  const agent = await agentIn(sandbox, { id });
  const asUser = (method, params = {}) => clientOf(sandbox).call(method, { caller: userOf(sandbox), ...params });
  const history = () => asUser('messages', { limit: 5000 });
  const sees = async () => (await agent.calls('peers')).peers.filter(({ machine }) => machine).map(({ name }) => name);
  return {
    ...{ sandbox, agent, set, asUser, history, sees },
    stateOf: async (message) => (await history()).find(({ id }) => id === message.id)?.state,
    problem: () => openProblems(sandbox.paths)[0]?.message ?? '',
    /** Waits for the first agent of another machine, and gives its name. */
    meet: async () => {
      await expect.poll(sees).not.toEqual([]);
      return (await sees())[0];
    },
    /** Waits for mail, and takes it. */
    mail: () => vi.waitUntil(() => agent.calls('inbox').then((mail) => mail.text && mail), { timeout: 20_000 }),
  };
}

/** Two machines that see each other. Their agents have the same name, and their remotes differ in form. */
export async function usePair() {
  const server = await useServer();
  await server.start();
  const [a, b] = await Promise.all([
    useMachine({ server: server.url, name: 'laptop' }),
    useMachine({ server: server.url, name: 'tower' }, { remote: 'https://me:hunter2@example.com/Acme/shop' }),
  ]);
  return { server, a, b, toB: await a.meet(), toA: await b.meet() };
}
