import { clientOf } from '../test/support/hooks';
import { fireIn } from './agents';
import { hookRace } from './hooks';
import { elapsedMs, median, race, report, residentMegabytes } from './measure';

const SESSIONS = 50;
const MESSAGES = 10_000;
const BATCH = 20;

/** The tool hook among many sessions that have had much mail, against cc-safety-net's. */
export async function relay(sandbox) {
  await sandbox.cli(['connect', 'claude-code']);
  const hub = clientOf(sandbox);
  const caller = { kind: 'user', folder: sandbox.project };
  const fire = fireIn(sandbox);
  const ids = Array.from({ length: SESSIONS }, (_, at) => (at === 0 ? 'bench' : `peer-${at}`));
  for (const id of ids) fire('SessionStart', id);

  const sendTimes = [];
  let delivered = 0;
  for (let batch = 0; batch < MESSAGES / BATCH; batch++) {
    const to = ids[batch % SESSIONS];
    for (let at = 0; at < BATCH; at++)
      sendTimes.push(
        await elapsedMs(() => hub.call('send', { caller, to, text: `Step ${at} of the migration is done.` })),
      );
    delivered += fire('PreToolUse', to, { tool_name: 'Bash', tool_input: { command: 'ls' } }).match(/> Step/g).length;
  }
  if (delivered !== MESSAGES) throw new Error(`${delivered} of ${MESSAGES} messages arrived.`);

  const { peer, before, after } = hookRace(sandbox);
  const ms = await race({ peer, before, after }, 60);
  report('sending a message, synced to disk', median(sendTimes), 'ms');
  report('cc-safety-net, before a tool', ms.peer, 'ms');
  report(`ours, with ${SESSIONS} sessions and ${MESSAGES} delivered messages`, ms.before, 'ms');
  report('lead before a tool', ms.peer / ms.before, 'times', { atLeast: 10 });
  report('lead after a tool', ms.peer / ms.after, 'times', { atLeast: 10 });
  report('the hub, straight afterwards', residentMegabytes((await hub.running()).pid).now, 'MB');
}
