import { setTimeout as delay } from 'node:timers/promises';
import type { Machine } from '../../core/machine';
import type { WakeClaim } from '../../core/messages';
import type { WakeListener } from '../api';
import { callOf } from '../client';
import { exchange } from '../socket/exchange';

const PATIENCE_MS = 15_000;
const LOOK_AGAIN_MS = 1000;

/** Must call `settle`, which confirms that the session has the mail, or gives it back. */
export type Waker = (claim: WakeClaim, settle: (delivered: boolean) => Promise<void>) => Promise<void>;

/**
 * Passes on each claim until the signal, whichever hub is running. It starts no hub, and its waiting never keeps the
 * process alive.
 */
export async function followWakeClaims(
  machine: Machine,
  listener: WakeListener,
  wake: Waker,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const answer = await exchange(machine, callOf('claimWake', listener), PATIENCE_MS, signal, { inBackground: true });
    const claim: WakeClaim | null = answer.kind === 'ok' ? JSON.parse(answer.text) : null;
    if (claim) await wake(claim, (delivered) => settle(machine, claim, delivered));
    await delay(LOOK_AGAIN_MS, undefined, { ref: false });
  }
}

/** If the hub is moving, the next one must hear of it, or the mail would come twice. */
async function settle(machine: Machine, { claim }: WakeClaim, delivered: boolean): Promise<void> {
  const request = callOf('settleWake', { claim, delivered });
  while ((await exchange(machine, request, PATIENCE_MS)).kind === 'absent') {
    await delay(LOOK_AGAIN_MS, undefined, { ref: false });
  }
}
