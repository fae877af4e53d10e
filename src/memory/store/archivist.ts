import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { HubClosing } from '../../core/errors';
import type { Shedding } from './shedding';

/** A database and its index. */
export interface FilePair {
  readonly database: string;
  readonly index: string;
}

/** An order to write a database anew: what `source` holds, less the ids in `drop`, then the lines in `add`. */
export interface Rewrite {
  readonly source?: FilePair;
  readonly drop: readonly string[];
  /** Packed lines, which the thread takes over. */
  readonly add: ArrayBuffer;
  readonly shedding?: Shedding;
  readonly draft: FilePair;
}

export interface Rewritten {
  /** How many of the source's records are in the draft. */
  readonly kept: number;
  /** Set when the source was damaged; the draft then holds what could be saved. */
  readonly damage?: string;
}

/** By default a thread takes 48 MB for new objects alone, and lets old ones pile up. It needs about 20 MB of those. */
const SMALL_HEAP = { maxYoungGenerationSizeMb: 6, maxOldGenerationSizeMb: 256 };

/**
 * Does the slow work of the store, one order at a time, each in a thread of its own.
 * Hooks are never held up, and the memory of sql.js goes back to the system when the thread ends.
 */
export class Archivist {
  private queue: Promise<unknown> = Promise.resolve();
  private worker: Worker | undefined;
  private stopped = false;

  rewrite(order: Rewrite): Promise<Rewritten> {
    const result = this.queue.then(() => this.run(order));
    this.queue = result.catch(() => {});
    return result;
  }

  /** Abandons all orders. Nothing is lost, since the journals stay until a draft has replaced its database. */
  async stop(): Promise<void> {
    this.stopped = true;
    await this.worker?.terminate();
  }

  private async run(order: Rewrite): Promise<Rewritten> {
    let result: Rewritten | undefined;
    if (!this.stopped) {
      this.worker = new Worker(new URL('archivist.mjs', import.meta.url), {
        workerData: order,
        transferList: [order.add],
        execArgv: [],
        resourceLimits: SMALL_HEAP,
      });
      this.worker.on('message', (message: Rewritten) => {
        result = message;
      });
      await once(this.worker, 'exit');
    }
    if (!result || this.stopped) throw new HubClosing();
    return result;
  }
}
