import { linkSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, unlessMissing } from '../../core/errors';
import { makePrivateFolder, namesIn, PRIVATE_FILE } from '../../core/files/privateFiles';
import { processStamp } from '../../core/processes/processes';
import { Heartbeat } from './heartbeat';

/** The right to be the hub, and so to write to the store. */
export interface Lock {
  /** False once the lock's folder has been removed from under us. */
  isHeld(): boolean;
  /** To be called every few seconds. */
  renew(): void;
  release(): void;
}

/** Another has the lock. Where that is on another machine or in another container, this is its heartbeat's file. */
export interface Refusal {
  readonly elsewhere?: string;
}

/**
 * The holder is named in the highest-numbered file. To replace one that is dead or has let go, link the next
 * number, which only one contender can do. The highest file is never removed, so no number is won twice, and
 * no clock is consulted for a holder on this machine, so one that slept is still the holder.
 */
export function tryLock(folder: string): Lock | Refusal {
  makePrivateFolder(folder);
  const fileOf = (number: number): string => join(folder, `lock.${number}`);
  const holderOf = (number: number): string | undefined => unlessMissing(() => readFileSync(fileOf(number), 'utf8'));

  const previous = Math.max(0, ...numbersIn(folder));
  const holder = holderOf(previous) ?? '';
  if (isAnotherLiveProcess(holder)) return {};

  const mine = previous + 1;
  const me = `${process.pid} ${processStamp(process.pid)}`;
  const [ours, theirs] = [new Heartbeat(folder, me), new Heartbeat(folder, holder)];
  const refusal = (elsewhere?: string): Refusal => {
    ours.stop();
    return { elsewhere };
  };
  ours.beat();
  if (theirs.isBeatingElsewhere(ours)) return refusal(theirs.file);
  if (!createWhole(fileOf(mine), me)) return refusal();
  if (holder !== me) theirs.stop();

  // A slow contender can link a number that later holders have already tidied away.
  const numbers = numbersIn(folder);
  const highest = Math.max(...numbers);
  for (const number of numbers) if (number < highest) rmSync(fileOf(number), { force: true });
  if (highest !== mine) return refusal();

  const isHeld = (): boolean => holderOf(mine) === me;
  const release = (): void => {
    if (isHeld()) truncateSync(fileOf(mine));
    ours.stop();
  };
  return { isHeld, renew: () => ours.beat(), release };
}

function numbersIn(folder: string): number[] {
  return namesIn(folder).flatMap((name) => (/^lock\.\d+$/.test(name) ? Number(name.slice('lock.'.length)) : []));
}

/** A process runs one hub at a time, so a lock in our own name was left by a thread that crashed. */
function isAnotherLiveProcess(holder: string): boolean {
  const [, pid, stamp] = /^(\d+) (.+)$/.exec(holder) ?? [];
  return pid !== undefined && Number(pid) !== process.pid && processStamp(Number(pid)) === stamp;
}

function createWhole(file: string, content: string): boolean {
  const draft = `${file}.${process.pid}.draft`;
  try {
    writeFileSync(draft, content, { mode: PRIVATE_FILE });
    linkSync(draft, file);
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}
