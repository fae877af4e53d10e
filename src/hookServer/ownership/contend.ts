import { setTimeout as delay } from 'node:timers/promises';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { reportProblem } from '../../core/problems';
import { compareVersions, VERSION } from '../../core/product';
import type { HubIdentity } from '../api';
import { HubClient } from '../client';
import { tryLock } from './lock';

export interface Candidacy {
  readonly machine: Machine;
  readonly runtimeFolder: string;
  readonly host: HubIdentity['host'];
  /** Ends the hub, or the wait to become it. */
  readonly signal: AbortSignal;
  readonly exitWhenIdle?: boolean;
  onServing?(): void;
}

type Result = 'served' | 'outranked' | 'locked' | 'elsewhere';

/** After serving, long enough for whoever asked us to stop to take the lock, or to see that we have stopped. */
const PAUSES_MS: Record<Result, number> = { served: 1000, outranked: 0, locked: 150, elsewhere: 5000 };

const SHARED_FOLDER =
  "Another machine or container shares the hub's folder, and only one can run the hub. On the others, hooks are slow and recall nothing. Give each a folder of its own with HARNESS_HUB_HOME.";

/** Becomes the hub and serves until stopped, unless another has the better claim or holds the lock. */
export async function contend(candidacy: Candidacy): Promise<Result> {
  const client = new HubClient(candidacy.machine, candidacy.runtimeFolder);
  const me: HubIdentity = { pid: process.pid, host: candidacy.host, version: VERSION };
  const owner = await client.running();
  if (owner && !outranks(me, owner)) return 'outranked';
  if (owner) await client.stop({ handOver: true });

  const paths = hubPaths(candidacy.machine);
  const lock = tryLock(paths.run);
  if (!('release' in lock)) {
    if (!lock.elsewhere) return 'locked';
    reportProblem(paths, { subject: 'shared folder', message: SHARED_FOLDER, file: lock.elsewhere });
    return 'elsewhere';
  }
  try {
    // Loaded only now, so that losing costs little when many start at once.
    const { serve } = await import('./serve');
    await serve(candidacy, me, lock);
    return 'served';
  } finally {
    lock.release();
  }
}

/** What each editor window does for as long as it is open: be the hub, or be ready to. */
export async function standBy(candidacy: Candidacy): Promise<void> {
  const { machine, runtimeFolder, signal } = candidacy;
  while (!signal.aborted) {
    const result = await contend(candidacy);
    if (result === 'outranked' && !signal.aborted) await new HubClient(machine, runtimeFolder).outlive(signal);
    await delay(PAUSES_MS[result], undefined, { signal }).catch(() => {});
  }
}

function outranks(me: HubIdentity, owner: HubIdentity): boolean {
  const order = compareVersions(me.version, owner.version);
  return order > 0 || (order === 0 && me.host === 'editor' && owner.host !== 'editor');
}
