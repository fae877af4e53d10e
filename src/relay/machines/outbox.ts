import { LONGEST_MESSAGE, type RemoteAddress } from '../../core/messages';
import { clip } from '../../core/text/text';
import { isOwed, isQueued, type Mailboxes, type Postmark, type Stored } from '../mailboxes';
import type { KnownMachines } from './knownMachines';
import { type Letter, MOST_RECEIPTS, type Posted, sharedProjectOf, speakerOf } from './packets';
import { refuse } from './refusals';

/** Resolves to undefined when the server has no room for that machine's mail. */
type Post = (packet: Posted) => Promise<Postmark | undefined>;

/** As long as a silent session stays live. */
const AWAITED_FOR_MS = 12 * 3_600_000;

/** Hands the server the letters and receipts that are owed. The mailboxes are its only record, so a crash loses none. */
export class Outbox {
  constructor(
    private readonly mailboxes: Mailboxes,
    private readonly known: KnownMachines,
  ) {}

  /** Whether something is unsent, or a recent message still waits for its delivery or its answer. */
  hasWork(): boolean {
    const isAwaited = ({ to, state, kind, time }: Stored): boolean =>
      to.remote !== undefined &&
      (state === 'queued' || (state === 'delivered' && kind === 'request')) &&
      Date.now() - Date.parse(time) < AWAITED_FOR_MS;
    return this.mailboxes.all().some((message) => isOwed(message) || isAwaited(message));
  }

  /** Owes again the undelivered letters that a stream with this end cannot hold. Their machine drops any that it has had. */
  recover(end: Postmark): void {
    const isLost = ({ postmark }: Stored): boolean =>
      postmark?.stream !== end.stream || postmark.sequence > end.sequence;
    const posted = this.mailboxes.all().filter((message) => message.to.remote && message.isPosted && isQueued(message));
    this.mailboxes.change(posted.filter(isLost), { isPosted: false });
  }

  /** Returns whether some had no room. A machine with no room holds up no other. */
  async flush(post: Post): Promise<boolean> {
    const full = new Set<string>();
    const delivered = new Map<string, Stored[]>();
    for (const { id } of this.mailboxes.all().filter(isOwed)) {
      // It may have been forgotten while the ones before it went out.
      const message = this.mailboxes.get(id);
      const { from, to } = { from: message?.from.remote, to: message?.to.remote };
      if (message && from) delivered.set(from.machine, [...(delivered.get(from.machine) ?? []), message]);
      if (message && to && !full.has(to.machine) && !(await this.send(message, to, post))) full.add(to.machine);
    }
    for (const [machine, all] of delivered) {
      const messages = all.slice(0, MOST_RECEIPTS);
      const isTaken = await post({ type: 'receipt', machine, ids: messages.map(({ id }) => id) });
      if (isTaken) this.mailboxes.change(messages, { isPosted: true });
      else full.add(machine);
    }
    return full.size > 0;
  }

  private async send(message: Stored, { machine, ...to }: RemoteAddress, post: Post): Promise<boolean> {
    const { id, from, kind, replyTo } = message;
    const project = sharedProjectOf(message.to.project);
    if (!project) {
      refuse(this.mailboxes, message, 'unshared');
      return true;
    }
    const order = message.order ?? this.number(message, machine);
    // Redacting can lengthen a text.
    const text = clip(message.text, LONGEST_MESSAGE);
    const heading = { machine, order, id, project, from: speakerOf(from), to, replyTo };
    const letter: Letter = { type: 'letter', ...heading, isRequest: kind === 'request', text };
    const postmark = await post(letter);
    if (postmark) this.mailboxes.change([message], { isPosted: true, postmark });
    return postmark !== undefined;
  }

  /** The clock keeps the order growing when our files have been put back from a backup. */
  private number(message: Stored, machine: string): number {
    const order = Math.max((this.known.get(machine)?.sent ?? 0) + 1, Date.now());
    this.known.update(machine, { sent: order });
    this.mailboxes.change([message], { order });
    return order;
  }
}
