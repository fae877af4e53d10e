import { clientOf } from '../test/support/hooks';
import { askAndAnswer, cliIn, fireIn, mcpAgentIn } from './agents';
import { bareNodeIn, race, report, reportInStarts } from './measure';

const CROWD = { sessions: 200, read: 2000, unread: 4000 };
const TEXT = 'The migration is done, and the tests of the ledger pass.';

/** The relay's tools and commands, between two agents and then in a crowded hub. */
export async function messages(sandbox) {
  const cli = cliIn(sandbox);
  cli('connect', 'claude-code');
  sandbox.write(sandbox.paths.settings, '{"relay": {"messagesPerMinute": 5000}}');
  const [one, other] = [await mcpAgentIn(sandbox, 'gemini'), await mcpAgentIn(sandbox, 'qwen')];

  const measure = async (size) => {
    const tool = await race(
      {
        relay_peers: () => one.call('relay_peers'),
        relay_send: () => one.call('relay_send', { to: other.name, text: TEXT }),
        relay_inbox: () => other.call('relay_inbox'),
        'relay_ask, answered at once': () => askAndAnswer(one, other.name, other),
      },
      30,
    );
    const { node, ...command } = await race(
      {
        node: bareNodeIn(sandbox),
        agents: () => cli('agents'),
        send: () => cli('send', other.name, TEXT),
        'inbox --history': () => cli('inbox', '--history'),
      },
      5,
    );
    for (const [name, ms] of Object.entries(tool)) report(`${name}, ${size}`, ms, 'ms');
    for (const [name, ms] of Object.entries(command)) reportInStarts(`${name}, ${size}`, ms, node);
  };

  await measure('2 agents');
  const hub = clientOf(sandbox);
  const caller = { kind: 'user', folder: sandbox.project };
  for (let at = 0; at < CROWD.sessions; at++) fireIn(sandbox)('SessionStart', `peer-${at}`);
  for (let at = 0; at < CROWD.read + CROWD.unread; at++) {
    const isRead = at < CROWD.read;
    await hub.call('send', { caller, to: isRead ? other.name : `peer-${at % CROWD.sessions}`, text: TEXT });
    if (isRead && at % 20 === 0) await other.call('relay_inbox');
  }
  await measure(`${CROWD.sessions} agents, ${CROWD.unread} unread`);
  await Promise.all([one.close(), other.close()]);
}
