import { join } from 'node:path';
import { unlessMissing } from '../../core/errors';
import { PRIVATE_FILE } from '../../core/privateFiles';
import { processStamp } from '../../core/processes';
import type { FileSystem } from './disk';

const PATIENCE_MS = 20_000;
const READER_PATIENCE_MS = 2000;

/**
 * Lets one process at a time change configs. Each leaves a claim under its pid and goes on only if it then sees no
 * other living process's, so a claim left by a killed one never has to be taken over.
 */
export class Turns {
  constructor(
    private readonly files: FileSystem,
    private readonly folder: string,
  ) {}

  take<T>(work: () => T): T {
    const claim = join(this.folder, String(process.pid));
    const stamp = processStamp(process.pid) ?? '';
    this.files.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const deadline = performance.now() + PATIENCE_MS;
    for (; ; pause()) {
      this.files.writeFileSync(claim, stamp, { mode: PRIVATE_FILE });
      try {
        const rival = this.rival();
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

  private rival(): string | undefined {
    return unlessMissing(() => this.files.readdirSync(this.folder))?.find((pid) => {
      const stamp = unlessMissing(() => this.files.readFileSync(join(this.folder, pid), 'utf8'));
      return Number(pid) !== process.pid && stamp && stamp === processStamp(Number(pid));
    });
  }
}

/** Random, so that two processes that gave way to each other do not meet again. */
function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 30);
}
