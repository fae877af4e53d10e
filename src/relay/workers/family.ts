import { setTimeout as delay } from 'node:timers/promises';
import { type ProcessRow, processTable } from './processTable';
import { type Supervisor, WORKER_VARIABLE } from './worker';

/** A hub that one of the worker's hooks started serves everyone, and a worker of its own is cancelled in good order. */
const OUR_PROGRAM = /\/(?:hub|supervisor)\.mjs$/;
const MOST_ROUNDS = 50;

/**
 * All the processes of a worker. Harnesses run commands in sessions of their own, so a process group does not hold
 * them. They are found by descent instead, and one that has lost its parent by the worker's id in its environment.
 */
export class Family {
  /** By id, with when each started. */
  private readonly known = new Map<number, number>();
  private readonly mark: string;

  constructor(
    worker: string,
    private readonly supervisor: Supervisor,
  ) {
    this.mark = `${WORKER_VARIABLE}=${worker}`;
  }

  /** The members that are running. Each is remembered, since it may lose its parent later. */
  gather(): ProcessRow[] {
    const table = processTable();
    const { pid, born } = this.supervisor;
    const young = [...table.values()].filter((row) => row.born >= born && row.pid !== pid);
    const isRoot = (row: ProcessRow): boolean => {
      if (this.known.get(row.pid) === row.born) return true;
      const isOrphan = (table.get(row.parent)?.born ?? -Infinity) < born;
      return (isOrphan || row.parent === pid) && row.words().includes(this.mark);
    };
    const members = new Set(young.filter(isRoot));
    for (const member of members) {
      this.known.set(member.pid, member.born);
      for (const row of young) if (row.parent === member.pid && !this.isSpared(row)) members.add(row);
    }
    return [...members];
  }

  /** In rounds, since a member may start another just before it is killed. */
  async kill(): Promise<void> {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const members = this.gather();
      if (members.length === 0) return;
      for (const { pid } of members) {
        try {
          process.kill(pid, 'SIGKILL');
        } catch {
          // It has ended by itself, or has become another user's.
        }
      }
      await delay(10);
    }
  }

  private isSpared(row: ProcessRow): boolean {
    const words = row.words();
    return !words.includes(this.mark) && words.some((word) => OUR_PROGRAM.test(word));
  }
}
