import { isUser, type Message } from '../core/messages';
import { setNewest } from '../core/setNewest';

/** A parent may have many workers to hear from, and each had a task to do first. */
const MOST = { forAgents: 3, forResults: 20 };
const REMEMBERED = 1000;

/** Counts the turns that we have added, by holding a stop or by waking, since the user last spoke to an agent. */
export class ExtraTurns {
  private readonly counts = new Map<string, number>();

  /** Whether this mail is worth one more. The cap is what keeps two agents from driving each other for ever. */
  allows(name: string, mail: readonly Message[]): boolean {
    const count = this.counts.get(name) ?? 0;
    return mail.some(
      ({ from, kind }) => isUser(from) || count < (kind === 'result' ? MOST.forResults : MOST.forAgents),
    );
  }

  add(name: string, mail: readonly Message[]): void {
    if (mail.some(({ from }) => isUser(from))) this.reset(name);
    else setNewest(this.counts, name, (this.counts.get(name) ?? 0) + 1, REMEMBERED);
  }

  reset(name: string): void {
    this.counts.delete(name);
  }
}
