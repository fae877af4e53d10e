import type { Activity } from '../../activity/activity';
import { messageOf } from '../../core/errors';
import type { HubEvent } from '../../core/events';
import { removeOldPromptFiles, removePromptFiles } from '../../core/files/promptFiles';
import type { Log } from '../../core/log';
import type { Environment } from '../../core/machine';
import type { Party } from '../../core/messages';
import type { SettingsFile } from '../../core/settings/settingsFile';
import type { Library } from '../../memory/library';
import { Reading } from '../../memory/reading';
import { Handoffs } from '../../relay/handoff/handoffs';
import type { WorkerMail } from '../../relay/workerMail';
import { WORKER_VARIABLE } from '../../relay/workers/worker';
import { Workers } from '../../relay/workers/workers';
import type { Caller, Handlers } from '../api';
import type { HandoffApi, WorkerApi } from './delegationApi';
import { handoffCalls } from './handoffCalls';
import { workerCalls } from './workerCalls';

interface Needs {
  readonly activity: Activity;
  readonly library: Library;
  readonly settings: SettingsFile;
  readonly mail: WorkerMail;
  readonly log: Log;
  partyOf(caller: Caller): Promise<Party>;
}

/** The hub's part in workers and hand-offs. */
export class Delegation {
  readonly calls: Handlers<HandoffApi & WorkerApi>;
  private readonly workers: Workers;
  private readonly handoffs: Handoffs;

  constructor(private readonly needs: Needs) {
    const { activity, library, settings, mail, log, partyOf } = needs;
    const announce = activity.add.bind(activity);
    this.workers = new Workers(library.paths, mail, announce, log);
    this.handoffs = new Handoffs(library.paths, announce);
    this.calls = {
      ...workerCalls(this.workers, settings, partyOf),
      ...handoffCalls(this.handoffs, new Reading(library), settings, () => activity.sessions.list(Date.now())),
    };
  }

  observe(event: HubEvent, env: Environment): void {
    this.attempt(() => {
      this.workers.observe(event, env[WORKER_VARIABLE]);
      this.handoffs.observe(event);
    });
  }

  forgetText(project: string): void {
    removePromptFiles(this.needs.library.paths, project);
    this.workers.book.forgetText(project);
  }

  upkeep(): void {
    this.attempt(() => removeOldPromptFiles(this.needs.library.paths));
  }

  close(): void {
    this.workers.close();
  }

  /** Trouble with these files must not cost a hook its reply, or end the hub. */
  private attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.needs.log(`Cannot follow workers and hand-offs: ${messageOf(error)}`);
    }
  }
}
