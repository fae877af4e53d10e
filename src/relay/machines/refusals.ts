import { shortHash } from '../../core/hash';
import type { Message } from '../../core/messages';
import type { Mailboxes } from '../mailboxes';
import type { Refusal } from './packets';

/** Only the keys travel, so that another machine cannot put words in the hub's mouth. */
const CAUSES: Record<Refusal | 'unshared', string> = {
  unknown: 'That machine has no such agent in this project.',
  ended: 'That session has ended.',
  closed: 'The relay is off there, or the project is limited to other assistants.',
  full: 'Too many messages are unread there.',
  empty: 'Nothing was left of it after redaction.',
  unshared: 'This project no longer has a git remote.',
};

/** Tells the sender that a message for another machine will not arrive, which also makes it `refused`. */
export function refuse(mailboxes: Mailboxes, { id, from, to }: Message, cause: keyof typeof CAUSES): void {
  mailboxes.add({
    id: shortHash('refusal', id),
    time: new Date().toISOString(),
    ...{ from: to, to: from, replyTo: id },
    text: CAUSES[cause],
    kind: 'refusal',
    state: 'queued',
  });
}
