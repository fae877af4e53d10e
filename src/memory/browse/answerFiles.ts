import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unlessMissing } from '../../core/errors';
import { makePrivateFolder, PRIVATE_FILE } from '../../core/files/privateFiles';
import type { HubPaths } from '../../core/paths';

/** Long enough for a person to answer the harness's permission prompt. */
const LIFETIME_MS = 10 * 60_000;
const MOST_FILES = 64;
/** Its owner can open a file whose name they know, and cannot list the names. */
const UNLISTABLE = 0o300;

/** The files that rewritten calls read. A harness's sandbox may block our socket, but lets a file be read. */
export class AnswerFiles {
  /** Rises with each `clear`, so that an answer which was worked out before one is not written after it. */
  generation = 0;
  readonly folder: string;
  /** By path, the oldest first. */
  private readonly files = new Map<string, { call: string; madeAt: number }>();

  constructor(paths: HubPaths) {
    this.folder = join(paths.memory, '.answers');
  }

  write(call: string, text: string): string {
    const [oldest] = this.files.keys();
    if (oldest && this.files.size >= MOST_FILES) this.remove((file) => file === oldest);
    makePrivateFolder(dirname(this.folder));
    mkdirSync(this.folder, { recursive: true, mode: UNLISTABLE });
    const file = join(this.folder, `${randomUUID()}.txt`);
    this.files.set(file, { call, madeAt: performance.now() });
    writeFileSync(file, `${text}\n`, { mode: PRIVATE_FILE });
    return file;
  }

  release(call: string): void {
    this.remove((file) => this.files.get(file)?.call === call);
  }

  expire(): void {
    this.remove((file) => performance.now() - (this.files.get(file)?.madeAt ?? 0) > LIFETIME_MS);
  }

  /** Also removes what an earlier hub left. */
  clear(): void {
    this.generation++;
    this.removeFolder();
  }

  private remove(isDue: (file: string) => boolean): void {
    const due = [...this.files.keys()].filter(isDue);
    for (const file of due) {
      rmSync(file, { force: true });
      this.files.delete(file);
    }
    // A folder that cannot be listed would get in the way of a backup or an `rm -r`.
    if (due.length > 0 && this.files.size === 0) this.removeFolder();
  }

  private removeFolder(): void {
    this.files.clear();
    unlessMissing(() => {
      chmodSync(this.folder, 0o700);
      rmSync(this.folder, { recursive: true });
    });
  }
}
