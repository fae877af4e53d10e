import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { type TeamAsset, type TeamStatus, teamFile } from '../../core/team';
import type { Params, Result } from '../../hookServer/api';
import type { Requester, TeamApi } from '../../hookServer/calls/teamApi';
import type { Context } from '../context';
import { PathWatcher } from '../pathWatcher';
import { setContext } from '../ui/commands';
import { trustedRoots } from '../ui/folders';
import { oneAtATime } from '../ui/oneAtATime';
import { type Failure, failureOf } from '../wiring/failure';

const NO_TEAM: TeamStatus = { remotes: [], assets: [] };

/** The window's one way to the joined remotes. It asks the hub nothing while there is none. */
export class Team {
  status = NO_TEAM;
  /** When the reading of the status began, in milliseconds since the epoch. */
  time = 0;
  failure: Failure | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  readonly refresh = oneAtATime(() => this.read());
  private readonly watcher = new PathWatcher(() => void this.refresh());
  private readonly surveys: vscode.Disposable;

  constructor(private readonly context: Context) {
    // Starting with the first survey keeps this out of activation.
    this.surveys = context.monitor.onDidChange(() => {
      this.watcher.watch([teamFile(context.paths)]);
      if (this.failure) void this.refresh();
    });
  }

  get pending(): TeamAsset[] {
    return this.status.assets.filter(({ pending }) => pending);
  }

  /** Only a note is about a project, so any other call may come from no folder. */
  async call<M extends keyof TeamApi>(
    method: M,
    params: Omit<Params<M>, keyof Requester>,
    folder = trustedRoots()[0] ?? this.context.machine.home,
  ): Promise<Result<M>> {
    const requester: Requester = { caller: { kind: 'user', folder }, env: this.context.machine.env };
    try {
      return await this.context.hub.call(method, { ...params, ...requester } as Params<M>);
    } finally {
      await this.refresh();
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.surveys, this.watcher, this.changed).dispose();
  }

  private async read(): Promise<void> {
    const time = Date.now();
    try {
      this.status = existsSync(teamFile(this.context.paths)) ? await this.context.hub.call('teamStatus', {}) : NO_TEAM;
      [this.time, this.failure] = [time, undefined];
    } catch (error) {
      this.failure = failureOf(error);
    }
    setContext('hasTeam', this.status.remotes.length > 0);
    this.changed.fire();
  }
}
