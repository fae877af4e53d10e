import { readFileSync, readlinkSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { unlessRefused } from '../../core/errors';
import { PRIVATE_FILE } from '../../core/files/privateFiles';
import { shortHash } from '../../core/hash';

/** Several beats, and short enough to wait out after a container was killed. */
const DEAD_AFTER_MS = 30_000;

/**
 * A lock holder's sign of life for other machines and containers that share the folder, since they cannot look up its
 * process. The file says where the holder runs, and its time says when it last did.
 */
export class Heartbeat {
  readonly file: string;

  constructor(folder: string, holder: string) {
    this.file = join(folder, `beat.${shortHash(holder)}`);
  }

  beat(): void {
    // Written over and never emptied, so that no reader finds it blank and a full disk does not stop it.
    const flag = this.time() === undefined ? 'w' : 'r+';
    unlessRefused(() => writeFileSync(this.file, thisPlace(), { mode: PRIVATE_FILE, flag }));
  }

  stop(): void {
    unlessRefused(() => rmSync(this.file));
  }

  /** `now` has just beaten: the machines' clocks may differ, but one file system has timed both. */
  isBeatingElsewhere(now: Heartbeat): boolean {
    const place = unlessRefused(() => readFileSync(this.file, 'utf8'));
    if (place === undefined || place === thisPlace()) return false;
    return Math.abs((now.time() ?? Date.now()) - (this.time() ?? 0)) < DEAD_AFTER_MS;
  }

  private time(): number | undefined {
    return unlessRefused(() => statSync(this.file).mtimeMs);
  }
}

/** What a process id is valid in. */
function thisPlace(): string {
  return shortHash(hostname(), unlessRefused(() => readlinkSync('/proc/self/ns/pid')) ?? '');
}
