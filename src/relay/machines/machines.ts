import { messageOf } from '../../core/errors';
import type { HubPaths } from '../../core/paths';
import { clearProblem, reportProblem } from '../../core/problems';
import type { Roster } from '../../core/roster';
import type { SettingsFile } from '../../core/settings/settingsFile';
import type { Directory } from '../directory';
import type { Mailboxes } from '../mailboxes';
import type { Link } from './link';

/** The relay on this machine, which a link extends. */
export interface LocalRelay {
  readonly paths: HubPaths;
  readonly roster: Roster;
  readonly directory: Directory;
  readonly mailboxes: Mailboxes;
}

const PROBLEM = 'machines';

/** Keeps a link to other machines while the settings name a server. The link's code is not loaded before that. */
export class Machines {
  private link: Link | undefined;
  private applied: string | undefined;
  private switching = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly local: LocalRelay,
    private readonly settings: SettingsFile,
  ) {}

  /** Brings the link in line with the settings. It does not wait for the server. */
  follow(): Promise<void> {
    this.switching = this.switching.then(() => this.apply()).catch((error) => this.report(messageOf(error)));
    return this.switching;
  }

  /** A message for another machine has been stored. */
  nudge(): void {
    this.link?.nudge();
  }

  isBusy(): boolean {
    return this.link?.isBusy() ?? false;
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.follow();
  }

  private async apply(): Promise<void> {
    const wanted = this.isClosed ? {} : this.settings.machines();
    const version = JSON.stringify(wanted);
    if (version === this.applied) return;
    await this.link?.close();
    this.link = this.applied = this.local.directory.remote = undefined;
    this.report(undefined);
    if (wanted.server) {
      const { Link } = await import('./link');
      this.link = new Link(this.local, wanted, (cause) => this.report(cause));
      this.local.directory.remote = this.link.peers;
    }
    this.applied = version;
  }

  private report(cause: string | undefined): void {
    const { paths } = this.local;
    try {
      if (cause) reportProblem(paths, { subject: PROBLEM, message: `The link to other machines is down: ${cause}` });
      else clearProblem(paths, PROBLEM);
    } catch {
      // A full disk must not end the hub, and leaves nowhere to say so.
    }
  }
}
