import { text as textOf } from 'node:stream/consumers';
import { isUser, type Mail, type Message, USER_NAME } from '../../core/messages';
import { age, oneLine } from '../../core/text/text';
import { askText, mailText, peersText, sentText } from '../../relay/wording';
import { thisHub, thisSpeaker } from '../thisHub';

interface Options {
  readonly as?: string;
  readonly json?: boolean;
}

export async function listAgents({ as, json, allProjects }: Options & { allProjects?: boolean }): Promise<void> {
  const { self, peers } = await thisHub().call('peers', { caller: thisSpeaker(as), allProjects });
  if (json) console.log(JSON.stringify(peers, null, 2));
  else if (self !== USER_NAME) console.log(peersText({ self, peers }));
  else if (peers.length === 0) console.log('No session is live here.');
  else {
    const rows = peers.flatMap(({ name, harness, status, time, cwd, machine, subagents }) => [
      [name, harness, status, age(time), machine ? `on ${machine}` : cwd],
      ...subagents.map((child) => [child.name, 'subagent', child.status]),
    ]);
    const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
    for (const row of rows)
      console.log(
        row
          .map((cell, at) => oneLine(cell).padEnd(widthOf(at)))
          .join('  ')
          .trimEnd(),
      );
  }
}

export async function send(
  to: string,
  written: string,
  options: Options & { ask?: boolean; reply?: boolean },
): Promise<void> {
  const [hub, caller] = [thisHub(), thisSpeaker(options.as)];
  const text = written === '-' ? await textOf(process.stdin) : written;
  if (options.ask) {
    const { request, ...mail } = await hub.call('ask', { caller, to, text });
    if (options.json) console.log(JSON.stringify({ ...request, received: mail.messages }, null, 2));
    else console.log(askText({ request, ...asRead(mail) }));
    return;
  }
  const sent = await (options.reply
    ? hub.call('reply', { caller, id: to, text })
    : hub.call('send', { caller, to, text }));
  console.log(options.json ? JSON.stringify(sent, null, 2) : sentText(sent));
}

export async function readInbox({
  as,
  json,
  history,
  limit,
}: Options & { history?: boolean; limit: number }): Promise<void> {
  const [hub, caller] = [thisHub(), thisSpeaker(as)];
  if (history) {
    const messages = await hub.call('messages', { caller, limit });
    console.log(json ? JSON.stringify(messages, null, 2) : messages.map(forPerson).join('\n') || 'No messages.');
    return;
  }
  const mail = await hub.call('inbox', { caller });
  console.log(json ? JSON.stringify(mail.messages, null, 2) : mailText(asRead(mail)));
}

/** The frames are for a model. */
function asRead(mail: Mail): Mail {
  return mail.messages.some(({ to }) => isUser(to)) ? { ...mail, text: mail.messages.map(forPerson).join('\n') } : mail;
}

function forPerson({ id, from, to, kind, state, time, text }: Message): string {
  return `${id}  ${from.name} to ${to.name}, ${kind}, ${state}, ${age(time)}\n${text.replace(/^/gm, '  > ')}`;
}
