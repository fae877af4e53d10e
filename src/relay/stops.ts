import type { Party } from '../core/messages';
import type { Roster } from '../core/roster';
import { noticeBlock } from '../core/text/messageBlock';
import type { Changes } from './changes';
import type { Delivery } from './delivery';
import type { ExtraTurns } from './extraTurns';
import type { Mailboxes, Stored } from './mailboxes';
import type { Firing } from './push';

const MOST_NAMED = 10;

/** Decides whether an agent may stop. It may, unless it has mail, owes an answer, or has workers running. */
export class Stops {
  private readonly waiting = new Set<string>();

  constructor(
    private readonly mailboxes: Mailboxes,
    private readonly delivery: Delivery,
    private readonly roster: Roster,
    private readonly turns: ExtraTurns,
    private readonly changes: Changes,
  ) {}

  /** Its stop will take the next message, so nothing need wake it. */
  isWaiting(name: string): boolean {
    return this.waiting.has(name);
  }

  /** The text with which to hold the stop, if any. */
  async holdFor(me: Party, firing: Firing): Promise<string | undefined> {
    const text = this.mailFor(me, firing) || this.reminderFor(me, firing) || (await this.waitForWorkers(me, firing));
    if (text && !me.subagent) this.roster.markWorking(me.mailbox);
    return text || undefined;
  }

  private mailFor(me: Party, { event }: Firing): string | undefined {
    if (event.textMayVanish) return this.announcementFor(me, event.id);
    const isRetry = this.delivery.givenTo(me, event.id).length > 0;
    if (!isRetry && !this.turns.allows(me.name, this.delivery.waitingFor(me))) return undefined;
    const { messages, text } = this.delivery.take(me, event.id);
    if (!isRetry) this.turns.add(me.name, messages);
    return text;
  }

  /** Once for each message, since the agent may leave it unread. */
  private announcementFor(me: Party, carrier: string): string | undefined {
    const waiting = this.delivery.waitingFor(me);
    if (waiting.some(({ rungBy }) => rungBy === carrier)) return this.delivery.announcementFor(me);
    const news = waiting.filter(({ rungBy }) => !rungBy);
    if (!this.turns.allows(me.name, news)) return undefined;
    this.turns.add(me.name, news);
    this.delivery.markRung(me, carrier);
    return this.delivery.announcementFor(me);
  }

  /** Once for each request, and not at a stop that follows a held one. */
  private reminderFor(me: Party, { event }: Firing): string | undefined {
    if (event.kind === 'stop' && event.held) return undefined;
    const isOpen = ({ kind, state, to, from, reminder }: Stored): boolean =>
      kind === 'request' &&
      state === 'delivered' &&
      (!reminder || reminder === event.id) &&
      to.subagent === me.subagent &&
      this.roster.find(from)?.isLive !== false;
    const open = this.mailboxes.of(me.mailbox).filter(isOpen);
    if (!open.some(({ reminder }) => reminder)) {
      if (!this.turns.allows(me.name, open)) return undefined;
      this.mailboxes.change(open, { reminder: event.id });
      this.turns.add(me.name, open);
    }
    const list = open.slice(-MOST_NAMED).map(({ id, from }) => `${id} from ${from.name}`);
    return noticeBlock(`You have not answered: ${list.join(', ')}. Answer with relay_reply, if only to decline.`);
  }

  private async waitForWorkers(me: Party, firing: Firing): Promise<string | undefined> {
    const { patience } = firing;
    const deadline = Math.min(firing.began + 1000 * waitSecondsOf(firing), patience.until);
    if (me.subagent || deadline <= Date.now() || !this.hasWorkers(me)) return undefined;
    patience.extend();
    this.waiting.add(me.name);
    const look = (): string | undefined => this.mailFor(me, firing) ?? (this.hasWorkers(me) ? undefined : '');
    return this.changes.until(look, deadline, patience.signal).finally(() => this.waiting.delete(me.name));
  }

  private hasWorkers({ mailbox }: Party): boolean {
    return this.roster.members().some(({ worker }) => worker?.isRunning && worker.parent.mailbox === mailbox);
  }
}

function waitSecondsOf({ settings, env }: Firing): number {
  const forThisRun = Number.parseFloat(env.HARNESS_HUB_PUSH_WAIT ?? '');
  return Math.min(settings.stopWaitSeconds, Number.isNaN(forThisRun) ? Infinity : forThisRun);
}
