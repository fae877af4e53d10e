import { join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { unlessMissing } from '../../core/errors';
import { PRIVATE_FILE } from '../../core/files/privateFiles';
import { processStamp } from '../../core/processes/processes';
import type { FileSystem } from './disk';

const PATIENCE_MS = 20_000;
const READER_PATIENCE_MS = 2000;
/** An editor changes configs from two threads: its own for them, and the hub's. */
const OWN_CLAIM = `${process.pid}.${threadId}`;

/**
 * Lets one thread at a time change configs. Each leaves a claim of its own and goes on only if it then sees no
 * other living process's, so a claim left by a killed one never has to be taken over.
 */
export class Turns {
  constructor(
    private readonly files: FileSystem,
    private readonly folder: string,
  ) {}

  take<T>(work: () => T): T {
    const claim = join(this.folder, OWN_CLAIM);
    const stamp = processStamp(process.pid) ?? '';
    this.files.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const deadline = performance.now() + PATIENCE_MS;
    for (; ; pause()) {
      this.files.writeFileSync(claim, stamp, { mode: PRIVATE_FILE });
      try {
        const rival = this.rival(true);
        if (!rival) return work();
        if (performance.now() > deadline) throw new Error(`Process ${rival} is changing configs. Try again later.`);
      } finally {
        this.files.rmSync(claim, { force: true });
      }
    }
  }

  /** Waits a little for a change in progress, whose half-way state would look like drift. */
  letOthersFinish(): void {
    const deadline = performance.now() + READER_PATIENCE_MS;
    while (this.rival() && performance.now() < deadline) pause();
  }

  /** The id of a process that has another claim. */
  private rival(clearsDead = false): number | undefined {
    for (const name of unlessMissing(() => this.files.readdirSync(this.folder)) ?? []) {
      const [claim, pid] = [join(this.folder, name), Number.parseInt(name, 10)];
      if (name === OWN_CLAIM || !pid) continue;
      const stamp = processStamp(pid);
      if (!stamp && clearsDead) this.files.rmSync(claim, { force: true });
      if (stamp && stamp === unlessMissing(() => this.files.readFileSync(claim, 'utf8'))) return pid;
    }
    return undefined;
  }
}

/** Random, so that two processes that gave way to each other do not meet again. */
function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 30);
}
