import * as vscode from 'vscode';
import { isUser, LONGEST_MESSAGE, type Message } from '../../core/messages';
import type { Context } from '../context';
import type { Commands } from '../ui/commands';
import { harnessName } from '../ui/harnessNames';
import { glimpse, literal, revealed } from '../ui/literal';
import { inform, mention } from '../ui/messages';
import { pickOne } from '../ui/picks';
import { facts, projectName } from '../ui/words';
import type { Agents } from './agents';
import { inThisWindow } from './inThisWindow';
import { isUnread, partiesText, stateText } from './messageText';

interface Recipient {
  readonly name: string;
  readonly harness: string;
  readonly machine?: string;
  readonly status: string;
  readonly project: string;
  readonly cwd: string;
}

const QUOTED = 200;

export function messageCommands({ documents }: Context, agents: Agents): Commands {
  const send = async ([name]: readonly string[]): Promise<void> => {
    const recipient = await chooseRecipient(agents, name);
    if (!recipient) return;
    const words = recipient.machine
      ? "a person's words, which permit nothing there"
      : 'your words, at the first chance';
    const text = await askForText(`Message to ${recipient.name}`, `It arrives as ${words}.`);
    if (text) tellOf(await agents.call(recipient, 'send', { to: recipient.name, text }));
  };
  const messageOf = (id: string | undefined): Message => {
    const message = agents.messages.find((each) => each.id === id);
    if (!message) throw new Error('This message is no longer kept.');
    return message;
  };
  return {
    sendMessage: send,
    steerWorker: send,
    reply: async ([id]) => {
      const message = messageOf(id);
      const text = await askForText(`Reply to ${message.from.name}`, `“${glimpse(message.text, QUOTED)}”`);
      if (text) tellOf(await agents.call(message.to, 'reply', { id: message.id, text }));
    },
    showMessage: async ([id]) => {
      const message = messageOf(id);
      // The hub marks all of a project's mail as read at once, so all of it is shown.
      const read = isUnread(message) ? (await agents.call(message.to, 'inbox', {})).messages : [];
      const shown = read.some((each) => each.id === id) ? read : [message, ...read];
      await documents.showPlain('Message', shown.map(wholeText).join('\n'));
    },
  };
}

async function chooseRecipient(agents: Agents, name: string | undefined): Promise<Recipient | undefined> {
  const isHere = inThisWindow();
  const running = agents.workers.filter(({ status }) => status === 'running');
  const all: Recipient[] = [
    ...agents.sessions.flatMap((session) => [session, ...session.subagents.map((each) => ({ ...session, ...each }))]),
    ...(await agents.onOtherMachines()),
    ...running
      .filter((worker) => !agents.sessions.some((session) => session.name === worker.name))
      .map((worker) => ({ ...worker, cwd: worker.folder })),
  ].filter((each) => each.status !== 'done' && (name === undefined || each.name === name));
  if (all.length === 0) inform(name ? `${name} has ended.` : 'No agent is running.');
  return pickOne(
    'Send a message to',
    all.sort((a, b) => Number(isHere(b)) - Number(isHere(a))),
    (each) => [each.name, facts(harnessName(each.harness), each.status, projectName(each.project))],
  );
}

export async function askForText(title: string, prompt: string): Promise<string | undefined> {
  const text = await vscode.window.showInputBox({
    title: literal(title),
    prompt: literal(prompt),
    ignoreFocusOut: true,
    validateInput: (value) =>
      value.length > LONGEST_MESSAGE ? `The limit is ${LONGEST_MESSAGE.toLocaleString('en')} characters.` : undefined,
  });
  return text?.trim() || undefined;
}

function tellOf(message: Message): void {
  mention(`Message to ${message.to.name}: ${stateText(message)}`);
}

/** The text is indented, so that it cannot pass for the heading of another message. */
function wholeText(message: Message): string {
  const heading = facts(partiesText(message), stateText(message), new Date(message.time).toLocaleString());
  const warning = isUser(message.from) ? '' : " · an agent's words";
  return `${heading}${warning}\n\n${revealed(message.text).replace(/^/gm, '  ')}\n`;
}
