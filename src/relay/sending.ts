import { shortHash } from '../core/hash';
import { isUser, LONGEST_MESSAGE, type Message, type Party } from '../core/messages';
import { setNewest } from '../core/setNewest';
import { redact } from '../core/text/redact';
import { withoutPrivate } from '../core/text/sanitize';
import { clip, oneLine, printable } from '../core/text/text';
import type { Directory } from './directory';
import { isQueued, type Mailboxes, plain } from './mailboxes';

type Draft = Pick<Message, 'from' | 'to' | 'text' | 'kind' | 'replyTo'>;

const MINUTE = 60_000;
const REMEMBERED_SENDERS = 500;

/** Turns what someone wants to say into a stored message. A request that is retried sends one. */
export class Sending {
  private readonly sentAt = new Map<string, number[]>();

  constructor(
    private readonly mailboxes: Mailboxes,
    private readonly directory: Directory,
  ) {}

  send(requestId: string, from: Party, to: string, text: string, kind: 'note' | 'request'): Message {
    return this.once(requestId, () => ({ from, to: this.directory.resolve(from, to), text, kind }));
  }

  /** The reply waits for a sender that has ended, since that session may be resumed. */
  reply(requestId: string, from: Party, id: string, text: string): Message {
    return this.once(requestId, () => {
      const original = this.mailboxes.get(id.trim());
      // The user reads a message in the history without taking it.
      const isSeen = original && (isUser(from) ? isUser(original.to) : original.to.mailbox === from.mailbox);
      if (!original || !isSeen || (isQueued(original) && !isUser(from) && !original.receipt))
        throw this.notFound(from, id);
      if (original.from.remote && !this.directory.remote)
        throw new Error(`${original.from.name} is on another machine and no server is set, so nothing was sent.`);
      return {
        from,
        to: original.from,
        text,
        kind: original.kind === 'request' ? 'answer' : 'note',
        replyTo: original.id,
      };
    });
  }

  /** Also for a result, which has been shortened and has no limits to keep. */
  once(requestId: string, write: () => Draft): Message {
    const id = shortHash(requestId);
    const sent = this.mailboxes.get(id);
    if (sent) return plain(sent);
    const draft = write();
    const message: Message = {
      ...draft,
      id,
      text: cleaned(draft.text),
      time: new Date().toISOString(),
      state: 'queued',
    };
    if (!isUser(draft.from) && draft.kind !== 'result') this.count(draft.from);
    this.mailboxes.add(message);
    return message;
  }

  private count(party: Party): void {
    const most = this.directory.settingsOf({ party }).relay.messagesPerMinute;
    const now = performance.now();
    const recent = (this.sentAt.get(party.mailbox) ?? []).filter((at) => now - at < MINUTE);
    if (recent.length >= most) throw new Error(`The limit is ${most} messages a minute, so this one was not sent.`);
    setNewest(this.sentAt, party.mailbox, [...recent, now], REMEMBERED_SENDERS);
  }

  private notFound(reader: Party, id: string): Error {
    const open = this.mailboxes
      .of(reader.mailbox)
      .filter(({ kind, state }) => kind === 'request' && state === 'delivered');
    const list = open.map((request) => `${request.id} from ${request.from.name}`).slice(-10);
    const hint = list.length > 0 ? ` Waiting for an answer: ${list.join(', ')}.` : '';
    return new Error(`You have had no message with the id "${clip(oneLine(id), 40)}".${hint}`);
  }
}

export function fitToKeep(text: string): string {
  return redact(withoutPrivate(printable(text.replace(/\r\n?/g, '\n')))).trim();
}

function cleaned(text: string): string {
  if (text.length > LONGEST_MESSAGE)
    throw new Error(
      `The message has ${text.length} characters, and the limit is ${LONGEST_MESSAGE}. Write it to a file and send the path.`,
    );
  const kept = fitToKeep(text);
  if (!kept) throw new Error('The message is empty.');
  return kept;
}
