import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statsOf } from '../../core/files/looking';
import { makePrivateFolder, namesIn, PRIVATE_FILE } from '../../core/files/privateFiles';
import { shortHash } from '../../core/hash';
import type { HubPaths } from '../../core/paths';

/** Something to tell the user once. Other details about the same subject are news again. */
export interface Notice {
  readonly subject: string;
  readonly details: string;
}

/**
 * Records, for all windows and across restarts, which notices have been shown or ignored: a file for each. Where none
 * can be written, each window remembers its own, since that is when the user most needs telling.
 */
export class Claims {
  private readonly folder: string;
  private readonly unwritten = new Set<string>();

  constructor(paths: HubPaths, kind: 'notices' | 'questions' | 'announced-messages' | 'announced-assets' = 'notices') {
    this.folder = join(paths.state, kind);
  }

  isClaimed(notice: Notice): boolean {
    return this.unwritten.has(this.fileOf(notice)) || this.sizeOf(notice) !== undefined;
  }

  /** True for exactly one of the windows that try. */
  claim(notice: Notice): boolean {
    if (this.unwritten.has(this.fileOf(notice))) return false;
    try {
      this.write(notice, '', 'wx');
    } catch {
      if (this.isClaimed(notice)) return false;
      this.unwritten.add(this.fileOf(notice));
    }
    return true;
  }

  ignore(notice: Notice): void {
    this.write(notice, 'ignored', 'w');
  }

  isIgnored(notice: Notice): boolean {
    return Boolean(this.sizeOf(notice));
  }

  /**
   * Forgets every subject but the given ones, so that trouble which comes back is news. Claims made after `time` stay:
   * their window knew more than the caller does.
   */
  keepOnly(subjects: readonly string[], time: number): void {
    const kept = subjects.map((subject) => join(this.folder, shortHash(subject)));
    const isKept = (file: string): boolean => kept.some((prefix) => file.startsWith(prefix));
    for (const file of this.unwritten) if (!isKept(file)) this.unwritten.delete(file);
    try {
      for (const file of namesIn(this.folder).map((name) => join(this.folder, name))) {
        const claimedAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? time;
        if (claimedAt < time && !isKept(file)) rmSync(file, { force: true });
      }
    } catch {
      // A claim that cannot be removed now is tried again next time.
    }
  }

  private write(notice: Notice, content: string, flag: string): void {
    makePrivateFolder(this.folder);
    writeFileSync(this.fileOf(notice), content, { flag, mode: PRIVATE_FILE });
  }

  private sizeOf(notice: Notice): number | undefined {
    return statsOf(this.fileOf(notice))?.size;
  }

  private fileOf({ subject, details }: Notice): string {
    return join(this.folder, `${shortHash(subject)}-${shortHash(details)}`);
  }
}
