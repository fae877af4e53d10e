import { expect, onTestFinished, vi } from 'vitest';
import { openProblems } from '../../src/core/problems';
import { agentIn, userOf } from '../relay/support';
import { clientOf, useInstalled } from '../support/hooks';
import { useSandbox } from '../support/useSandbox';
import { natsServerIn } from './server';

export async function useServer() {
  const server = await natsServerIn(useSandbox());
  onTestFinished(() => server.stop());
  return server;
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
