import { hasCode } from '../core/errors';
import type { Ancestor } from '../core/processes/lineage';
import { processStamp } from '../core/processes/processes';

/** What is known of the process that runs a session. */
export interface HarnessProcess {
  /** The processes above the last hook, nearest first. Once it is certain, only the harness's. */
  readonly pids: readonly number[];
  readonly isCertain: boolean;
  /** Tells it from a later process with its id, where that is cheap to know. */
  readonly stamp?: string;
}

const SHELL = /^-?(?:(?:ba|da|z|k|c|tc|a|fi)?sh|busybox|env|timeout|nu|pwsh)$/;

/**
 * A hook's parent may be a shell or a helper that lives only for that hook. So the harness is the nearest process that
 * is no shell and has stood above two hooks.
 */
export function narrowed(known: HarnessProcess | undefined, lineage: readonly Ancestor[]): HarnessProcess | undefined {
  const pids = lineage.filter(({ program }) => !SHELL.test(program)).map(({ pid }) => pid);
  if (pids.length === 0) return known;
  const shared = pids.find((pid) => known?.pids.includes(pid));
  if (shared === undefined) return { pids, isCertain: false };
  return { pids: [shared], isCertain: true, stamp: process.platform === 'linux' ? processStamp(shared) : undefined };
}

export function isGone({ pids: [pid], isCertain, stamp }: HarnessProcess): boolean {
  if (!isCertain || pid === undefined) return false;
  if (stamp) return processStamp(pid) !== stamp;
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return hasCode(error, 'ESRCH');
  }
}
