import { readFileSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../core/errors';
import { isNewer, STATE_FORMAT } from '../core/files/ownFormat';
import { writePrivateFile } from '../core/files/privateFiles';
import { parseStoredLine } from '../core/files/storedLine';
import { shortHash } from '../core/hash';
import type { HubPaths } from '../core/paths';
import type { Project } from '../core/project';

interface Pass {
  /** Version 0.2.0 wrote none. */
  readonly format?: number;
  /** Milliseconds since the epoch. */
  readonly from: number;
  readonly until: number;
  readonly isForOneCall: boolean;
}

/** So that a pass which was never used is not sprung on its giver days later. */
export const ONE_CALL_WITHIN_MS = 60 * 60_000;

/** What `guard allow` hands out: leave for one rule in one project. A file each, so that they work with no hub. */
export class Passes {
  constructor(private readonly paths: HubPaths) {}

  /** With no length it is for one call. */
  give(project: Project, rule: string, lengthMs?: number): void {
    const from = Date.now();
    const until = from + (lengthMs ?? ONE_CALL_WITHIN_MS);
    const pass: Pass = { format: STATE_FORMAT, from, until, isForOneCall: lengthMs === undefined };
    writePrivateFile(this.fileOf(project, rule), JSON.stringify(pass));
  }

  has(project: Project, rule: string): boolean {
    return this.valid(this.fileOf(project, rule)) !== undefined;
  }

  /** False if it has run out, or another call has just used it up. */
  use(project: Project, rule: string): boolean {
    const file = this.fileOf(project, rule);
    const pass = this.valid(file);
    return pass?.isForOneCall ? unlessMissing(() => unlinkSync(file) ?? true) === true : pass !== undefined;
  }

  private valid(file: string): Pass | undefined {
    const pass = parseStoredLine<Pass>(unlessMissing(() => readFileSync(file, 'utf8')) ?? '');
    // A newer one may have limits that this version would not keep to.
    if (isNewer(pass)) return undefined;
    // A clock that was set back must not lengthen it.
    if (pass && Date.now() >= pass.from && Date.now() < pass.until) return pass;
    if (pass) rmSync(file, { force: true });
    return undefined;
  }

  private fileOf({ key }: Project, rule: string): string {
    return join(this.paths.state, 'passes', `${shortHash(key, rule)}.json`);
  }
}
