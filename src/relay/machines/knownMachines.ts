import { join } from 'node:path';
import { KeyedLog } from '../../core/files/keyedLog';
import type { HubPaths } from '../../core/paths';
import type { Agent, Refusal, Sender } from './packets';

export interface KnownMachine extends Sender {
  /** As they last were, so that mail for them can be queued while the machine or the link is away. */
  readonly agents: readonly Agent[];
  /** When this last changed, by our own clock. */
  readonly time: number;
  /** The order of the last letter that we sent it, and of the last that we took from it. */
  readonly sent: number;
  readonly taken: number;
  /** The latest letters that we refused, in case they come again. */
  readonly refused?: readonly { readonly id: string; readonly cause: Refusal }[];
}

const MOST_MACHINES = 200;

/** What outlasts the hub about the other machines. */
export class KnownMachines {
  private readonly log: KeyedLog<KnownMachine>;

  constructor(paths: HubPaths) {
    this.log = new KeyedLog(join(paths.state, 'machines.jsonl'));
  }

  get(id: string): KnownMachine | undefined {
    return this.log.entries.get(id);
  }

  all(): KnownMachine[] {
    return [...this.log.entries.values()];
  }

  update(id: string, change: Partial<KnownMachine>): void {
    const patch = { ...change, time: Date.now() };
    if (this.get(id)) {
      this.log.write([{ key: id, patch }]);
      return;
    }
    // Strangers go before a machine that we have had mail from.
    const surplus = this.all()
      .sort((a, b) => Math.sign(b.taken) - Math.sign(a.taken) || b.time - a.time)
      .slice(MOST_MACHINES - 1);
    const set = { id, label: id, agents: [], sent: 0, taken: 0, ...patch };
    this.log.write([...surplus.map((machine) => ({ key: machine.id })), { key: id, set }]);
  }
}
