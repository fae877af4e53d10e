import type { Patience } from '../../core/patience';
import type { Sender } from '../socket/listener';

/** For the answer that is given at the very deadline to arrive. */
const GRACE_SECONDS = 2;

export function patienceOf({ wait, signal }: Sender, until: number): Patience {
  return { until, signal, extend: () => wait(Math.max(0, Math.ceil((until - Date.now()) / 1000)) + GRACE_SECONDS) };
}

/** For a verdict that is reached in the asker's own process. */
export function ownPatience(until: number): Patience {
  return { until, signal: new AbortController().signal, extend: () => {} };
}
