import { type Decision, isAmong } from '../core/activity';
import { EventFile } from '../core/files/eventFile';
import type { HubPaths } from '../core/paths';

const FILE_BYTES = 2 << 20;

/** Every decision, a line of JSON each. A hook that finds no hub writes here too. */
export class AuditLog {
  private readonly file: EventFile<Decision>;

  constructor(paths: HubPaths) {
    this.file = new EventFile(paths.audit, FILE_BYTES);
  }

  add(decision: Decision): void {
    this.file.append([decision]);
  }

  /** Oldest first. */
  decisions(): Decision[] {
    return this.file.latest();
  }

  /** The decisions stay, without the commands that they quote. */
  forgetText(project: string, sessions?: ReadonlySet<string>): void {
    this.file.rewrite((decision) =>
      isAmong(decision, project, sessions) ? { ...decision, text: undefined } : decision,
    );
  }
}
