// How the tools and the commands put the relay's answers.
import type { LiveSession } from '../core/activity';
import type { Mail, Message } from '../core/messages';
import { oneLine, plural } from '../core/text/text';

export function peersText({ self, peers }: { self: string; peers: readonly LiveSession[] }): string {
  const lines = peers.flatMap(({ name, harness, status, cwd, machine, subagents }) => [
    ...(name === self
      ? []
      : [`${name}: ${harness}, ${status}, ${machine ? `on the machine ${machine}` : `in ${cwd}`}`]),
    ...subagents
      .filter((child) => child.name !== self && child.status !== 'done')
      .map((child) => `${child.name}: a subagent, ${child.status}`),
  ]);
  const others = lines.length > 0 ? lines.map(oneLine) : ['No other agent is at work in this project.'];
  return [`You are ${self}.`, ...others].join('\n');
}

export function sentText({ id, to, state }: Message): string {
  return `Message ${id} to ${to.name} is ${state}.`;
}

export function mailText({ text, left }: Mail): string {
  const more = left > 0 ? `\nThe inbox has ${plural(left, 'more message')}.` : '';
  return text ? text + more : 'No new messages.';
}

export function askText({ request, ...mail }: Mail & { request: Message }): string {
  if (mail.messages.some(({ replyTo }) => replyTo === request.id)) return mailText(mail);
  const outlook =
    request.state === 'answered' ? 'The answer comes as a message.' : 'No answer yet. It will come as a message.';
  return [`${sentText(request)} ${outlook}`, mail.text && mailText(mail)].filter(Boolean).join('\n');
}
