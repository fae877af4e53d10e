import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { HubClosing, messageOf } from '../../core/errors';
import type { Environment, Machine } from '../../core/machine';
import { projectOf } from '../../core/project';
import { setNewest } from '../../core/setNewest';
import type { SettingsFile } from '../../core/settings/settingsFile';
import { ASSET_KINDS, AUTOPULL_SWITCHES, GIT_VARIABLES, teamFile } from '../../core/team';
import type { Library } from '../../memory/library';
import type { Team } from '../../team/team';
import type { Asker } from '../../team/work';
import type { Handlers } from '../api';
import { mayRead } from './callers';
import type { Requester, TeamApi } from './teamApi';

const PULL_EVERY_MS = 5 * 60_000;
/** Lets the hook's reply leave first. */
const HEAD_START_MS = 50;
const MOST_REMEMBERED = 200;

/** The team feature in the hub. Its code is loaded by the first call, or by a session's start once a remote is joined. */
export class Teamwork {
  private loaded: Promise<Team> | undefined;
  private isClosed = false;
  /** When each kind of asset was last pulled, and each project's notes taken in. */
  private readonly doneAt = new Map<string, number>();

  readonly calls: Handlers<TeamApi> = {
    teamStatus: async () => (await this.team()).status(),
    teamJoin: this.call((team, by, { url, trust, own }) => team.join(by, url, { trust, own })),
    teamLeave: this.call((team, by, { remote }) => team.leave(by, remote)),
    teamPull: this.call((team, by, { remote }) => team.pull(by, remote)),
    teamPreview: this.call((team, by, params) => team.preview(by, this.readable(params), params.remote)),
    teamPublish: this.call((team, by, params) => team.publish(by, this.readable(params), params)),
    teamDiff: this.call((team, by, params) => team.diff(by, params)),
    teamAccept: this.call((team, by, params) => team.decide(by, 'accept', params)),
    teamReject: this.call((team, by, params) => team.decide(by, 'reject', params)),
    teamRollback: this.call((team, by, params) => team.decide(by, 'rollBack', params)),
    teamTrust: this.call((team, by, { remote, trusted }) => team.trust(by, remote, trusted)),
  };

  constructor(
    private readonly machine: Machine,
    private readonly library: Library,
    private readonly settings: SettingsFile,
  ) {}

  /** Returns at once, and never throws. */
  onSessionStart(folder: string, project: string, forwarded: Environment): void {
    if (!existsSync(teamFile(this.library.paths))) return;
    const isOn = (name: string): boolean => (forwarded[name] ?? this.machine.env[name]) !== '1';
    const { skillsAndNotes, otherAssets } = AUTOPULL_SWITCHES;
    const kinds = ASSET_KINDS.filter(
      (kind) => isOn(kind === 'skill' ? skillsAndNotes : otherAssets) && this.isDue(kind),
    );
    // A project that is new here gets its notes from the clones, whenever the last pull was and however this one goes.
    const wantsNotes = isOn(skillsAndNotes) && this.isDue(project);
    if (kinds.length === 0 && !wantsNotes) return;

    const fromSession = GIT_VARIABLES.flatMap((name) => (forwarded[name] ? [[name, forwarded[name]]] : []));
    const by = { folder, project, env: { ...this.machine.env, ...Object.fromEntries(fromSession) } };
    const pull = async (): Promise<void> => {
      await delay(HEAD_START_MS);
      const team = await this.team();
      if (wantsNotes)
        await team.pull(by, undefined, { kinds, inBackground: true, offline: true }).catch(this.logFailure);
      if (kinds.length > 0) await team.pull(by, undefined, { kinds, inBackground: true });
    };
    pull().catch(this.logFailure);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.loaded?.then((team) => team.close(), this.logFailure);
  }

  private readonly logFailure = (error: unknown): void => {
    if (!(error instanceof HubClosing)) this.library.log(`A team pull failed: ${messageOf(error)}`);
  };

  private isDue(what: string): boolean {
    const isDue = Math.abs(Date.now() - (this.doneAt.get(what) ?? 0)) > PULL_EVERY_MS;
    if (isDue) setNewest(this.doneAt, what, Date.now(), MOST_REMEMBERED);
    return isDue;
  }

  private call<P extends Requester, R>(
    run: (team: Team, by: Asker, params: P) => Promise<R>,
  ): (params: P) => Promise<R> {
    return async (params) => {
      const { folder, projectKey = projectOf(folder).key } = params.caller;
      return run(await this.team(), { env: params.env, folder, project: projectKey }, params);
    };
  }

  private readable<What extends object>({ caller, what }: Requester & { what: What }): What {
    if ('note' in what && !mayRead(this.settings, caller, caller.folder))
      throw new Error('The user has limited memory here to other assistants.');
    return what;
  }

  private team(): Promise<Team> {
    if (this.isClosed) throw new HubClosing();
    this.loaded ??= import('./createTeam').then(({ createTeam }) =>
      createTeam(this.machine, this.library, this.settings),
    );
    return this.loaded;
  }
}
