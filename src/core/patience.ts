/** How long the one who asked can wait. */
export interface Patience {
  /** When the answer must be on its way, in milliseconds since the epoch. Later, a harness goes on without it. */
  readonly until: number;
  /** Aborts when nobody is waiting any more. */
  readonly signal: AbortSignal;
  /** Tells the sender to wait that long, since it otherwise gives up after two seconds. */
  extend(): void;
}
