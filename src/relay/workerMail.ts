import { LONGEST_MESSAGE, type Message, type Party } from '../core/messages';
import type { Member, Roster } from '../core/roster';
import { sanitize } from '../core/text/sanitize';
import { printable } from '../core/text/text';
import type { Delivery } from './delivery';
import type { Sending } from './sending';

/** What running a worker needs of the relay. All of it outlasts the hub. */
export class WorkerMail {
  constructor(
    private readonly roster: Roster,
    private readonly sending: Sending,
    private readonly delivery: Delivery,
  ) {}

  /**
   * Gives a worker its name and mailbox. The next session of that harness whose hooks carry HARNESS_HUB_WORKER=<id>
   * takes them over. Call it again before each resume: the name stays. Until `finish`, the parent's stop waits.
   */
  reserve(worker: { id: string; harness: string; cwd: string; parent: Party }): Party {
    return this.roster.reserve({ ...worker, project: worker.parent.project }).party;
  }

  /** Takes the messages that the worker has not been given, in their frames. Empty when there are none. */
  takeSteers(id: string, run: number): string {
    const party = this.find(id)?.party;
    return party ? this.delivery.take(party, `steers ${id} ${run}`, Infinity).text : '';
  }

  /** Ends the worker's session, and sends its parent the result, shortened to fit. A second call does nothing. */
  finish(id: string, result: string): Message | undefined {
    const { party: from, worker } = this.find(id) ?? {};
    if (!from || !worker?.isRunning) return undefined;
    const text = sanitize(printable(result), LONGEST_MESSAGE) || 'It ended with no answer.';
    this.reportUndelivered(from);
    const message = this.sending.once(`result ${id}`, () => ({ from, to: worker.parent, text, kind: 'result' }));
    this.roster.endWorker(id);
    return message;
  }

  /** Each sender gets one note, which names its messages. */
  private reportUndelivered(worker: Party): void {
    const waiting = this.delivery.waitingFor(worker).filter(({ kind }) => kind !== 'result');
    for (const sender of new Map(waiting.map(({ from }) => [from.mailbox, from])).values()) {
      const ids = waiting.filter(({ from }) => from.mailbox === sender.mailbox).map(({ id }) => id);
      const text = `The worker ${worker.name} has ended, so these messages were not delivered: ${ids.join(', ')}.`;
      try {
        this.sending.once(`undelivered ${ids[0]}`, () => ({ from: worker, to: sender, text, kind: 'note' }));
      } catch {
        // A sender's full mailbox must not hold up the result. Its messages still show as queued.
      }
    }
  }

  private find(id: string): Member | undefined {
    return this.roster.members().find(({ worker }) => worker?.id === id);
  }
}
