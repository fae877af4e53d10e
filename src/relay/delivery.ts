import type { Mail, Party } from '../core/messages';
import type { Roster } from '../core/roster';
import { messageBlock, noticeBlock } from '../core/text/messageBlock';
import { plural } from '../core/text/text';
import { isQueued, type Mailboxes, plain, type Stored } from './mailboxes';

/** In characters. Claude Code moves a hook's text to a file at 10,000. */
export const ROOM = 9500;
const CLAIM_MS = 30_000;

/** Takes mail out of the mailboxes: in order, and once. A `carrier` is the id of the hook or call whose reply has it. */
export class Delivery {
  constructor(
    private readonly mailboxes: Mailboxes,
    private readonly roster: Roster,
  ) {}

  /** Oldest first. Nothing overtakes what is claimed for a wake. */
  waitingFor(reader: Party): Stored[] {
    const queued = this.mailboxes.of(reader.mailbox).filter((each) => isQueued(each) && this.isFor(reader, each));
    return queued.some(({ claimedUntil = 0 }) => claimedUntil > Date.now()) ? [] : queued;
  }

  /** What this carrier was given before, if it is a retry. */
  givenTo(reader: Party, carrier: string): Stored[] {
    return this.mailboxes.of(reader.mailbox).filter(({ receipt }) => receipt === carrier);
  }

  /** As much as fits in `room`. With the whole room, that is at least one message. */
  take(reader: Party, carrier: string, room = ROOM): Mail {
    const given = this.givenTo(reader, carrier);
    const waiting = this.waitingFor(reader);
    if (given.length > 0) return mailOf(given, waiting.length);
    const taken = fitting(waiting, room);
    this.mailboxes.change(taken, { state: 'delivered', receipt: carrier, claimedUntil: 0 });
    const delivered = taken.map((message) => ({ ...message, state: 'delivered' as const }));
    return mailOf(delivered, waiting.length - taken.length);
  }

  /** Sets mail aside, still queued, until `settle`. */
  claim(reader: Party, carrier: string): Mail {
    const given = this.givenTo(reader, carrier);
    const waiting = given.length > 0 ? given : this.waitingFor(reader);
    const claimed = fitting(waiting, ROOM);
    this.mailboxes.change(claimed, { receipt: carrier, claimedUntil: Date.now() + CLAIM_MS });
    return mailOf(claimed, waiting.length - claimed.length);
  }

  /** Returns the messages that were still set aside. */
  settle(claim: string, delivered: boolean): Stored[] {
    const claimed = this.mailboxes.all().filter((message) => message.receipt === claim && isQueued(message));
    if (delivered) this.mailboxes.change(claimed, { state: 'delivered', claimedUntil: 0 });
    else this.giveBack(claimed);
    return claimed;
  }

  /** All that waits, since one announcement stands for more than one claim can hold. */
  markRung(reader: Party, carrier: string): void {
    this.mailboxes.change(
      this.waitingFor(reader).filter(({ rungBy }) => !rungBy),
      { rungBy: carrier },
    );
  }

  /** Undoes what a reply that never arrived was to deliver, announce or remind of. */
  takeBack(carrier: string): void {
    const markedIn = (mark: 'receipt' | 'rungBy' | 'reminder'): Stored[] =>
      this.mailboxes.all().filter((message) => message[mark] === carrier);
    this.mailboxes.change(markedIn('rungBy'), { rungBy: '' });
    this.mailboxes.change(markedIn('reminder'), { reminder: '' });
    this.giveBack(markedIn('receipt'));
  }

  /** For a reply that may be lost: says that mail is waiting, and takes none. Empty when there is none. */
  announcementFor(reader: Party): string {
    const { length } = this.waitingFor(reader);
    return length > 0 ? noticeBlock(`Your inbox has ${plural(length, 'message')}. Call relay_inbox.`) : '';
  }

  private giveBack(messages: readonly Stored[]): void {
    const unanswered = messages.filter(({ state }) => state !== 'answered');
    this.mailboxes.change(unanswered, { state: 'queued', receipt: '', claimedUntil: 0 });
  }

  /** A session gets the mail that its subagent ended without. */
  private isFor(reader: Party, { to }: Stored): boolean {
    if (to.subagent === reader.subagent) return true;
    return !reader.subagent && !this.roster.find({ ...reader, subagent: to.subagent })?.isLive;
  }
}

function fitting(messages: readonly Stored[], room: number): Stored[] {
  let used = 0;
  const end = messages.findIndex((message, at) => {
    used += messageBlock(message).length + 1;
    return used > room && (at > 0 || room < ROOM);
  });
  return messages.slice(0, end < 0 ? undefined : end);
}

function mailOf(messages: readonly Stored[], left: number): Mail {
  return { messages: messages.map(plain), text: messages.map(messageBlock).join('\n'), left };
}
