import { HubClosing } from '../core/errors';

/** Runs one job at a time. A job in the background is stopped for one that the user waits for, and starts over after it. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();
  private running: { readonly stop: AbortController; readonly inBackground: boolean } | undefined;
  private waitedFor = 0;
  private isClosed = false;

  async take<T>(inBackground: boolean, job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (!inBackground) this.waitedFor++;
    if (!inBackground && this.running?.inBackground) this.running.stop.abort(new HubClosing());
    const stop = new AbortController();
    const turn = this.last.then(() => {
      if (this.isClosed || (inBackground && this.waitedFor > 0)) stop.abort(new HubClosing());
      stop.signal.throwIfAborted();
      this.running = { stop, inBackground };
      return job(stop.signal);
    });
    this.last = turn.catch(() => {});
    try {
      return await turn;
    } catch (error) {
      if (!stop.signal.aborted || this.isClosed) throw error;
      return this.take(inBackground, job);
    } finally {
      if (!inBackground) this.waitedFor--;
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.running?.stop.abort(new HubClosing());
    await this.last;
  }
}
