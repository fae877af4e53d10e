import { KeyedLog } from '../core/files/keyedLog';
import { hasTexts } from '../core/files/storedLine';
import type { Message, MessageState } from '../core/messages';

/** A message, with who took it. */
export interface Stored extends Message {
  /** The hook or call that was given it. A retry has the same id, and is given it again. */
  readonly receipt?: string;
  /** Until when it is set aside for the wake claim that `receipt` names, in milliseconds since the epoch. */
  readonly claimedUntil?: number;
  /** The stop or wake claim that started a turn to announce it. It starts no other. */
  readonly rungBy?: string;
  /** The stop that was held because this request had no answer. */
  readonly reminder?: string;
  /** Its place among the letters to another machine. */
  readonly order?: number;
  /** The server has the letter, or for one that came from another machine, its receipt. */
  readonly isPosted?: boolean;
  /** Where the server put the letter. */
  readonly postmark?: Postmark;
}

/** A place in a server's stream. */
export interface Postmark {
  /** When the stream was made, which tells it from one that has replaced it. */
  readonly stream: string;
  readonly sequence: number;
}

export class NoRoom extends Error {}

const MOST_QUEUED = { inOneMailbox: 1000, inAll: 5000 };
const KEPT_PAST = { messages: 2000, characters: 2_000_000 };
const PRUNE_EVERY = 200;
export const QUEUED_FOR_MS = 7 * 86_400_000;
const NONE: readonly Stored[] = [];

/** Every message and its state. Each change is in the file before anyone hears of it. */
export class Mailboxes {
  private readonly log: KeyedLog<Stored>;
  /** The ids by recipient, oldest first. A hook with no mail looks only here. */
  private readonly byMailbox = new Map<string, string[]>();
  private addedSincePrune = PRUNE_EVERY;

  constructor(
    file: string,
    private readonly onChange: (message: Message) => void,
  ) {
    this.log = new KeyedLog(file, isWhole);
    for (const message of this.all()) this.index(message);
  }

  get(id: string): Stored | undefined {
    return this.log.entries.get(id);
  }

  /** Oldest first. */
  all(): Stored[] {
    return [...this.log.entries.values()];
  }

  count(isCounted: (message: Stored) => boolean): number {
    let count = 0;
    for (const message of this.log.entries.values()) if (isCounted(message)) count++;
    return count;
  }

  /** What was sent to a mailbox, in any state, oldest first. */
  of(mailbox: string): readonly Stored[] {
    return this.byMailbox.get(mailbox)?.map((id) => this.get(id) as Stored) ?? NONE;
  }

  /** The one way in. A result or a refusal always has room, since nobody could send it again. */
  add(message: Message): void {
    if (message.kind !== 'result' && message.kind !== 'refusal') this.checkRoom(message);
    if (++this.addedSincePrune > PRUNE_EVERY) this.prune();
    const answered = this.get(message.replyTo ?? '');
    const state: MessageState = message.kind === 'refusal' ? 'refused' : 'answered';
    const answering = answered ? [{ key: answered.id, patch: { state } }] : [];
    this.log.write([{ key: message.id, set: message }, ...answering], true);
    this.index(message);
    this.onChange(message);
    if (answered && answered.state !== state) this.onChange({ ...answered, state });
  }

  change(messages: readonly Stored[], patch: Partial<Stored>): void {
    this.log.write(messages.map(({ id }) => ({ key: id, patch })));
    const { state } = patch;
    for (const message of messages) if (state && state !== message.state) this.onChange({ ...message, state });
  }

  /** Removes a project's messages. Of some of its sessions, only the text of what has been delivered goes. */
  forget(project: string, sessions?: ReadonlySet<string>): void {
    const affected = this.all().filter(({ from, to }) =>
      [from, to].some(
        (party) => party.project === project && (!sessions || (party.session && sessions.has(party.session))),
      ),
    );
    if (affected.length === 0) return;
    if (sessions) this.change(affected.filter(isPast), { text: '[forgotten]' });
    else this.remove(affected);
    this.log.rewrite();
  }

  private checkRoom({ to }: Message): void {
    if (this.of(to.mailbox).filter(isQueued).length >= MOST_QUEUED.inOneMailbox)
      throw new NoRoom(`${to.name} has ${MOST_QUEUED.inOneMailbox} unread messages, so this one was not sent.`);
    const isFull = (): boolean =>
      this.log.entries.size >= MOST_QUEUED.inAll && this.count(isQueued) >= MOST_QUEUED.inAll;
    if (isFull()) this.prune();
    if (isFull())
      throw new NoRoom(`${MOST_QUEUED.inAll} messages are unread on this machine, so this one was not sent.`);
  }

  private prune(): void {
    this.addedSincePrune = 0;
    const oldest = new Date(Date.now() - QUEUED_FOR_MS).toISOString();
    // Age alone drops nothing, or a clock that jumped ahead would empty every mailbox.
    const isCrowded = this.count(isQueued) >= MOST_QUEUED.inOneMailbox;
    const past = { messages: 0, characters: 0 };
    const surplus = this.all()
      .reverse()
      .filter((message) => {
        if (isQueued(message) || isOwed(message)) return isCrowded && message.time < oldest;
        past.characters += message.text.length;
        return ++past.messages > KEPT_PAST.messages || past.characters > KEPT_PAST.characters;
      });
    this.remove(surplus);
  }

  private remove(messages: readonly Stored[]): void {
    if (messages.length === 0) return;
    this.log.write(messages.map(({ id }) => ({ key: id })));
    this.byMailbox.clear();
    for (const message of this.all()) this.index(message);
  }

  private index({ id, to }: Message): void {
    const ids = this.byMailbox.get(to.mailbox);
    if (ids) ids.push(id);
    else this.byMailbox.set(to.mailbox, [id]);
  }
}

function isWhole(message: Partial<Stored>, key: string): boolean {
  const parties = [message.from, message.to];
  return (
    message.id === key &&
    hasTexts(message, 'time', 'text') &&
    parties.every((party) => hasTexts(party, 'name', 'mailbox'))
  );
}

export function isQueued({ state }: { state: MessageState }): boolean {
  return state === 'queued';
}

/** Whether another machine has yet to be sent this message, or word of its delivery. */
export function isOwed({ from, to, kind, state, isPosted }: Stored): boolean {
  if (isPosted || kind === 'refusal') return false;
  return to.remote ? state === 'queued' : from.remote !== undefined && state !== 'queued';
}

function isPast(message: Message): boolean {
  return !isQueued(message);
}

/** Without our own bookkeeping. */
export function plain({ id, time, from, to, text, kind, replyTo, state }: Message): Message {
  return { id, time, from, to, text, kind, replyTo, state };
}
