import { isUser, LONGEST_MESSAGE, type Party } from '../../core/messages';
import type { Member } from '../../core/roster';
import { isRelayOpenTo } from '../../core/settings/settings';
import { clip } from '../../core/text/text';
import { isQueued, NoRoom, type Stored } from '../mailboxes';
import { fitToKeep } from '../sending';
import type { KnownMachines } from './knownMachines';
import type { LocalRelay } from './machines';
import {
  type Letter,
  type Posted,
  partyOn,
  type Receipt,
  type Refusal,
  type Sender,
  sharedProjectOf,
  speakerOf,
} from './packets';
import { refuse } from './refusals';

/** Half of what the machine holds, so that others cannot crowd out its own mail. */
const MOST_UNREAD = 2500;
const REFUSALS_KEPT = 50;

/** Judges what other machines send, by this machine's own roster and settings. Taking a packet twice changes nothing. */
export class Intake {
  constructor(
    private readonly local: LocalRelay,
    private readonly known: KnownMachines,
  ) {}

  /** Returns the refusal to send back, if any. */
  take(sender: Sender, packet: Posted): Receipt | undefined {
    if (packet.type === 'receipt') {
      this.settle(sender, packet);
      return undefined;
    }
    const { mailboxes } = this.local;
    const held = mailboxes.get(packet.id);
    const { taken = 0, refused: before = [] } = this.known.get(sender.id) ?? {};
    if (packet.order > taken) {
      const cause = held ? undefined : this.store(sender, packet);
      const refused = cause && { refused: [...before, { id: packet.id, cause }].slice(-REFUSALS_KEPT) };
      this.known.update(sender.id, { ...sender, taken: packet.order, ...refused });
    } else if (held?.from.remote?.machine === sender.id && held.isPosted) {
      // It came again, so the server has lost our receipt.
      mailboxes.change([held], { isPosted: false });
    }
    const refusal = this.known.get(sender.id)?.refused?.find(({ id }) => id === packet.id)?.cause;
    return refusal && { type: 'receipt', machine: sender.id, ids: [packet.id], refusal };
  }

  private settle(sender: Sender, { ids, refusal }: Receipt): void {
    const { mailboxes } = this.local;
    const messages = [...new Set(ids)].flatMap((id) => this.sentTo(sender, id) ?? []).filter(isQueued);
    if (refusal) for (const message of messages) refuse(mailboxes, message, refusal);
    else mailboxes.change(messages, { state: 'delivered' });
  }

  private store(sender: Sender, letter: Letter): Refusal | undefined {
    const { mailboxes, directory, roster } = this.local;
    const original = this.repliedTo(sender, letter);
    const member = roster.members().find(({ party }) => isAt(party, letter.to));
    // The user, and a session that has ended, get only replies.
    const recipient: Pick<Member, 'party' | 'disable'> | undefined = member ?? (original && { party: original.from });
    if (!recipient) return 'unknown';
    const { party: to } = recipient;
    if (sharedProjectOf(original?.to.project ?? to.project) !== letter.project) return 'unknown';
    const settings = directory.settingsOf(recipient);
    if (!isRelayOpenTo(settings, letter.from.harness) || !(isUser(to) || isRelayOpenTo(settings, to.harness)))
      return 'closed';
    if (!member?.isLive && !original && !letter.replyTo) return 'ended';
    const text = clip(fitToKeep(letter.text), LONGEST_MESSAGE);
    if (!text) return 'empty';
    if (mailboxes.count((each) => each.from.remote !== undefined && isQueued(each)) >= MOST_UNREAD) return 'full';

    const kind = original?.kind === 'request' ? 'answer' : letter.isRequest ? 'request' : 'note';
    const [from, time] = [partyOn(sender, letter.from, to), new Date().toISOString()];
    try {
      mailboxes.add({ id: letter.id, time, from, to, text, kind, replyTo: original?.id, state: 'queued' });
    } catch (error) {
      if (error instanceof NoRoom) return 'full';
      throw error;
    }
    return undefined;
  }

  /** A letter can answer only what its recipient sent to its sender. */
  private repliedTo(sender: Sender, { replyTo = '', from, to }: Letter): Stored | undefined {
    const original = this.sentTo(sender, replyTo);
    return original?.to.remote?.mailbox === from.mailbox && isAt(original.from, to) ? original : undefined;
  }

  private sentTo(sender: Sender, id: string): Stored | undefined {
    const message = this.local.mailboxes.get(id);
    return message?.to.remote?.machine === sender.id ? message : undefined;
  }
}

function isAt(party: Party, { name, mailbox }: Letter['to']): boolean {
  return party.name === name && speakerOf(party).mailbox === mailbox;
}
