import { HubClosing } from '../core/errors';

/** A claim runs out, and a session falls silent, with no event. */
const LOOK_EVERY_MS = 5000;

/** Lets a hook or a call wait until something is so. */
export class Changes {
  private readonly waiters = new Set<() => void>();
  private isClosed = false;

  announce(): void {
    for (const wake of this.waiters) wake();
  }

  close(): void {
    this.isClosed = true;
    this.announce();
  }

  /** The first thing that `look` finds, or undefined at the deadline or on the signal. */
  async until<T>(look: () => T | undefined, deadline: number, signal: AbortSignal): Promise<T | undefined> {
    while (!signal.aborted) {
      if (this.isClosed) throw new HubClosing();
      const found = look();
      const left = deadline - Date.now();
      if (found !== undefined || left <= 0) return found;
      await this.next(Math.min(left, LOOK_EVERY_MS), signal);
    }
    return undefined;
  }

  private next(ms: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', wake);
        this.waiters.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      signal.addEventListener('abort', wake);
      this.waiters.add(wake);
    });
  }
}
