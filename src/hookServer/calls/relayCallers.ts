import type { LiveSessions } from '../../activity/liveSessions';
import { findHarness, HARNESSES } from '../../connectors/registry';
import type { HubEvent } from '../../core/events';
import type { Party } from '../../core/messages';
import { commandsOf, lineageOf } from '../../core/processes/lineage';
import { projectOf } from '../../core/project';
import type { Member } from '../../core/roster';
import { setNewest } from '../../core/setNewest';
import { isRelayOpenTo } from '../../core/settings/settings';
import type { SettingsFile } from '../../core/settings/settingsFile';
import { userIn } from '../../relay/directory';
import type { Caller, UserCaller, WakeListener } from '../api';
import { type Callers, shellsOf } from './callers';

type Speaker = Pick<HubEvent, 'harness' | 'session' | 'subagent'>;

const RELAY_COMMAND = /(?:harness-hub|cli\.mjs)\S* +(?:agents|send|inbox|spawn)\b/;
const RUNNING = { most: 200, freshMs: 10 * 60_000 };
/** Stands for the harness of an agent that has named itself. */
const UNKNOWN_HARNESS = 'shell';

/** Finds who is speaking. Whatever may be an agent is never taken for the user. */
export class RelayCallers {
  /** The agents whose shell is running one of the relay's commands now, as their hooks have announced. */
  private readonly running = new Map<string, Speaker & { at: number }>();

  constructor(
    private readonly sessions: LiveSessions,
    private readonly callers: Callers,
    private readonly settings: SettingsFile,
  ) {}

  observe(event: HubEvent): void {
    const { kind, harness, session, subagent } = event;
    const isOurs = 'tool' in event && event.tool.kind === 'shell' && RELAY_COMMAND.test(event.tool.command);
    if (!isOurs && this.running.size === 0) return;
    const key = `${harness}\0${session}\0${subagent}`;
    if (isOurs && kind === 'before-tool')
      setNewest(this.running, key, { harness, session, subagent, at: performance.now() }, RUNNING.most);
    else if (isOurs ? kind === 'after-tool' : /^(?:prompt|stop|interrupt|session-end)$/.test(kind))
      this.running.delete(key);
  }

  /** Throws where the relay is off for the caller. */
  async partyOf(caller: Caller): Promise<Party> {
    if (caller.kind === 'user') return this.inShell(caller);
    const origin = this.callers.originOf(caller);
    const { folder, disable, rivals = [] } = origin;
    const { harness, session, subagent } = (await this.nearestOf(rivals, caller.pid)) ?? origin;
    this.checkOpen(folder, [harness], disable);
    const known = session
      ? (this.sessions.find({ harness, session, subagent }) ?? this.sessions.find({ harness, session }))
      : await this.likeliest(this.liveIn(folder, [harness]), caller.pid);
    return known?.isLive ? known.party : this.admit(harness, session, folder);
  }

  /** The sessions that a listener can wake, as they are each time that the result is called. */
  async sessionsOf({ harness, sessions, pid }: WakeListener): Promise<() => Member[]> {
    if (sessions) return () => sessions.flatMap((session) => this.sessions.find({ harness, session }) ?? []);
    const above = await pidsAbove(pid);
    // A process that has had several sessions shows only its latest.
    return () =>
      nearest(
        this.sessions.members().filter(({ party, isLive }) => isLive && party.harness === harness),
        above,
      ).slice(0, 1);
  }

  /** Two sessions can make the same call at once. Each has its own server, unless they share a process. */
  private async nearestOf(rivals: readonly Speaker[], pid: number | undefined): Promise<Speaker | undefined> {
    const bySession = new Map(rivals.map((rival) => [rival.session, rival]));
    if (bySession.size < 2) return undefined;
    const members = [...bySession.values()].flatMap(
      ({ harness, session }) => this.sessions.find({ harness, session }) ?? [],
    );
    const [only, another] = nearest(members, await pidsAbove(pid));
    return only && !another ? bySession.get(only.party.session) : undefined;
  }

  private async inShell(caller: UserCaller): Promise<Party> {
    const { folder, shell } = caller;
    const harnesses = shellsOf(caller);
    this.checkOpen(folder, shell?.as ? [...harnesses, UNKNOWN_HARNESS] : harnesses, shell?.disable);
    if (shell?.as) return this.admit(UNKNOWN_HARNESS, `${shell.as} in ${projectOf(folder).key}`, folder, shell.as);

    const live = this.sessions.members().filter(({ isLive }) => isLive);
    const named = live.filter(({ party, worker }) =>
      [party.session, worker?.id].some((id) => id && shell?.ids.includes(id)),
    );
    const mayBeAgent = harnesses.length > 0 || (shell && !shell.isTerminal);
    const announced = mayBeAgent ? this.announcedAmong(live, harnesses) : [];
    const here = announced.filter(({ party }) => party.project === projectOf(folder).key);
    const unmarked = shell ? live.filter((member) => mayOwnUnmarked(member, shell.isTerminal)) : [];
    const above = announced.length + unmarked.length > 0 ? await pidsAbove(shell?.pid) : [];
    const candidates = [
      announced.filter((member) => named.includes(member)),
      named.filter(({ party }) => !party.subagent),
      here,
      nearest(announced, above),
      harnesses.length === 0 ? nearest(unmarked, above) : [],
      this.liveIn(folder, harnesses),
    ].find(({ length }) => length > 0);

    const agent = await this.likeliest(candidates ?? [], shell?.pid);
    const harness =
      agent?.party.harness ?? candidates?.[0]?.party.harness ?? harnesses[0] ?? (await hooklessAbove(shell));
    if (!harness) return userIn(folder, caller.projectKey);
    this.checkOpen(agent?.party.cwd ?? folder, [harness], agent?.disable);
    return agent?.party ?? this.admit(harness, '', folder);
  }

  private announcedAmong(live: readonly Member[], harnesses: readonly string[]): Member[] {
    const fresh = [...this.running.values()].filter(
      ({ at, harness }) =>
        performance.now() - at < RUNNING.freshMs &&
        (harnesses.length === 0 || harnesses.includes(harness) || !findHarness(harness)?.shellVariable),
    );
    return live.filter(({ party }) =>
      fresh.some(
        ({ harness, session, subagent }) =>
          party.harness === harness && party.session === session && party.subagent === subagent,
      ),
    );
  }

  private liveIn(folder: string, harnesses: readonly string[]): Member[] {
    const { key } = projectOf(folder);
    return this.sessions
      .members()
      .filter(
        ({ party, isLive }) => isLive && !party.subagent && party.project === key && harnesses.includes(party.harness),
      );
  }

  /** The only candidate, or the only one whose process is nearest above the caller's. */
  private async likeliest(candidates: readonly Member[], pid: number | undefined): Promise<Member | undefined> {
    const [only, another] = candidates.length > 1 ? nearest(candidates, await pidsAbove(pid)) : candidates;
    return another ? undefined : only;
  }

  /** Where the session cannot be known, one stands for all of that harness's in the project. */
  private admit(harness: string, session: string, cwd: string, word?: string): Party {
    const project = projectOf(cwd).key;
    return this.sessions.admit({ harness, session: session || `unknown in ${project}`, cwd, project }, word).party;
  }

  private checkOpen(folder: string, harnesses: readonly string[], disable: string | undefined): void {
    const settings = this.settings.inForce(folder, projectOf(folder), disable);
    if (!settings.relay.enabled || !harnesses.every((harness) => isRelayOpenTo(settings, harness)))
      throw new Error('The user has turned the relay off here, or limited this project to other assistants.');
  }
}

/** Whether a command with no mark may be this session's. An editor also stands above the user's own terminals. */
function mayOwnUnmarked({ party, status }: Member, isTerminal: boolean): boolean {
  const harness = findHarness(party.harness);
  if (!harness || harness.shellVariable) return false;
  return !isTerminal || (status !== 'idle' && harness.open !== undefined);
}

/** A harness that neither runs hooks nor marks its shell is known only by its command. */
async function hooklessAbove(shell: UserCaller['shell']): Promise<string | undefined> {
  if (!shell || shell.isTerminal) return undefined;
  const commands = await commandsOf(await pidsAbove(shell.pid));
  return HARNESSES.find(({ dialect, program }) => !dialect && program && commands.includes(program))?.id;
}

async function pidsAbove(pid: number | undefined): Promise<number[]> {
  return pid === undefined ? [] : [...new Set([pid, ...(await lineageOf(pid)).map((each) => each.pid)])];
}

/** Those whose harness's process comes first in a lineage. */
function nearest(members: readonly Member[], above: readonly number[]): Member[] {
  const pid = above.find((each) => members.some(({ pids }) => pids[0] === each));
  return pid === undefined ? [] : members.filter(({ pids }) => pids[0] === pid);
}
