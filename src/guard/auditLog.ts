import { type Decision, isAmong } from '../core/activity';
import { BoundedFile } from '../core/boundedFile';
import type { HubPaths } from '../core/paths';
import { parseStoredLine } from '../core/storedLine';

const FILE_BYTES = 2 << 20;

/** Every decision, a line of JSON each. A hook that finds no hub writes here too. */
export class AuditLog {
  private readonly file: BoundedFile;

  constructor(paths: HubPaths) {
    this.file = new BoundedFile(paths.audit, FILE_BYTES);
  }

  add(decision: Decision): void {
    this.file.append([JSON.stringify(decision)]);
  }

  /** Oldest first. */
  decisions(): Decision[] {
    return this.file.lines().flatMap((line) => parseStoredLine<Decision>(line) ?? []);
  }

  /** The decisions stay, without the commands that they quote. */
  forgetText(project: string, sessions?: ReadonlySet<string>): void {
    this.file.rewrite((line) => {
      const decision = parseStoredLine<Decision>(line);
      if (!decision) return '';
      return isAmong(decision, project, sessions) ? JSON.stringify({ ...decision, text: undefined }) : line;
    });
  }
}
