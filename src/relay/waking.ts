import { isUser, type Message, type WakeClaim } from '../core/messages';
import type { Member } from '../core/roster';
import type { RelaySettings } from '../core/settings/settings';
import type { Changes } from './changes';
import type { Delivery } from './delivery';
import type { Directory } from './directory';
import type { ExtraTurns } from './extraTurns';
import type { Stops } from './stops';

const LONGEST_WAIT_MS = 5 * 60_000;

const WAKES: Record<RelaySettings['wake'], (message: Message) => boolean> = {
  never: () => false,
  expected: ({ from, kind }) => isUser(from) || kind === 'answer' || kind === 'result' || kind === 'refusal',
  always: () => true,
};

/** Hands an idle session's mail to whatever can start a turn in it. */
export class Waking {
  constructor(
    private readonly delivery: Delivery,
    private readonly directory: Directory,
    private readonly stops: Stops,
    private readonly turns: ExtraTurns,
    private readonly changes: Changes,
  ) {}

  /** `sessions` is asked each time, since a listener may be there before its session is. */
  claim(sessions: () => Member[], carrier: string, signal: AbortSignal): Promise<WakeClaim | undefined> {
    const look = (): WakeClaim | undefined => {
      const { party } = sessions().find((member) => this.isDue(member, carrier)) ?? {};
      return party && { ...this.delivery.claim(party, carrier), claim: carrier, session: party.session };
    };
    return this.changes.until(look, Date.now() + LONGEST_WAIT_MS, signal);
  }

  settle(claim: string, delivered: boolean): void {
    const messages = this.delivery.settle(claim, delivered);
    // Mail that was given back has been announced, which starts a turn too.
    const [first] = messages;
    if (first) this.turns.add(first.to.name, messages);
    if (first && !delivered) this.delivery.markRung(first.to, claim);
    this.changes.announce();
  }

  private isDue(member: Member, carrier: string): boolean {
    const { party, status } = member;
    if (this.delivery.givenTo(party, carrier).length > 0) return true;
    // A worker is resumed by whoever runs it.
    if (status !== 'idle' || party.subagent || member.worker?.isRunning || this.stops.isWaiting(party.name))
      return false;
    const waiting = this.delivery.waitingFor(party).filter(({ rungBy }) => !rungBy);
    if (waiting.length === 0 || !this.directory.takesPart(member)) return false;
    return this.turns.allows(party.name, waiting.filter(WAKES[this.directory.settingsOf(member).relay.wake]));
  }
}
