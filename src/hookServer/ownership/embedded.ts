import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';

const RESTART_AFTER_MS = 1000;
const LONGEST_RESTART_DELAY_MS = 60_000;

/** Runs the hub in a thread of the extension host, so that neither can stall the other. */
export class EmbeddedHub {
  private worker: Worker | undefined;
  private restart: NodeJS.Timeout | undefined;
  private failures = 0;

  constructor(
    private readonly runtimeFolder: string,
    private readonly onFailure: (error: Error) => void,
  ) {
    this.start();
  }

  /** Returns once the store is closed and another window is free to take over. */
  async dispose(): Promise<void> {
    clearTimeout(this.restart);
    const worker = this.worker;
    this.worker = undefined;
    if (!worker) return;
    worker.postMessage('stop');
    await once(worker, 'exit');
  }

  private start(): void {
    const worker = new Worker(join(this.runtimeFolder, 'hub.mjs'), {
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    });
    this.worker = worker;
    worker.on('error', (error) => {
      if (this.failures++ === 0) this.onFailure(error);
    });
    worker.on('exit', () => {
      if (this.worker !== worker) return;
      this.worker = undefined;
      const wait = Math.min(RESTART_AFTER_MS * this.failures, LONGEST_RESTART_DELAY_MS);
      this.restart = setTimeout(() => this.start(), wait);
    });
  }
}
