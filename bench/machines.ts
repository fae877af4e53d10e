import { natsServerIn } from '../test/nats/server';
import { Sandbox } from '../test/support/sandbox';
import { askAndAnswer, cliIn, mcpAgentIn, until } from './agents';
import { elapsedMs, race, report } from './measure';

const BACKLOG = 1000;
const LARGE = 'The migration is done. '.repeat(340);

/** Two hubs on this host, joined by a real nats-server on loopback. */
export async function machines(sandbox) {
  const server = await natsServerIn(sandbox);
  await server.start();
  const far = new Sandbox();
  const agents = [];
  try {
    for (const [name, each] of Object.entries({ laptop: sandbox, tower: far })) {
      each.git(['init']);
      each.git(['remote', 'add', 'origin', 'git@example.com:acme/shop.git']);
      const settings = { machines: { server: server.url, name }, relay: { messagesPerMinute: 5000 } };
      each.write(each.paths.settings, JSON.stringify(settings));
      agents.push(await mcpAgentIn(each, 'gemini'));
    }
    await measure(sandbox, server, agents);
  } finally {
    await Promise.all([...agents.map((agent) => agent.close()), far.dispose(), server.stop()]);
  }
}

async function measure(sandbox, server, [here, there]) {
  const [to] = await until(async () => /\S+@tower-\w+/.exec(await here.call('relay_peers')));
  const arrival = () => until(async () => (await there.call('relay_inbox')).includes('> '));
  const send = (text) => here.call('relay_send', { to, text });
  const times = await race(
    {
      'relay_send, to the other inbox': () => send('Done.').then(arrival),
      [`the same, ${LARGE.length} characters`]: () => send(LARGE).then(arrival),
      'the command send, to the other inbox': () => cliIn(sandbox)('send', to, 'Done.') && arrival(),
      'relay_ask, answered at once': () => askAndAnswer(here, to, there),
    },
    15,
  );
  for (const [name, ms] of Object.entries(times)) report(name, ms, 'ms');

  await server.stop();
  for (let at = 1; at <= BACKLOG; at++) await send(`Step ${at} is done.`);
  await server.start();
  await arrival();
  const ms = await elapsedMs(() =>
    until(async () => (await there.call('relay_inbox')).includes(`Step ${BACKLOG} `), 20),
  );
  report(`a backlog of ${BACKLOG}, once the server is back`, (1000 * BACKLOG) / ms, 'messages a second');
}
