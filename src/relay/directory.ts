import { isUser, type Party, USER_NAME } from '../core/messages';
import { projectOf } from '../core/project';
import type { Member, Roster } from '../core/roster';
import { isRelayOpenTo, type Settings } from '../core/settings/settings';
import type { SettingsFile } from '../core/settings/settingsFile';
import { clip, oneLine } from '../core/text/text';

const MOST_LISTED = 50;

/** The agents of other machines. */
export interface RemotePeers {
  /** Those in the same project whom the settings on both sides let it reach. */
  of(me: Party): RemotePeer[];
  /** A sentence on why it can reach none, if there is a cause here. */
  hintFor(me: Party): string;
}

export interface RemotePeer extends Pick<Member, 'party' | 'status'> {
  /** Mail for one whose machine is away waits for it. */
  readonly isPresent: boolean;
}

/** Who can be reached, and by which name. */
export class Directory {
  /** There while the settings name a server. */
  remote: RemotePeers | undefined;

  constructor(
    private readonly roster: Roster,
    private readonly settings: SettingsFile,
  ) {}

  /** The other live sessions and subagents of the project that take part. Newest first. */
  peersOf(me: Party): Member[] {
    return this.othersOf(me).filter((member) => this.takesPart(member));
  }

  hasPeers(me: Party): boolean {
    return this.othersOf(me).some((member) => member.party.mailbox !== me.mailbox && this.takesPart(member));
  }

  /** By its name, by its session's id, or by its harness where only one session of that is at work in the project. */
  resolve(from: Party, written: string): Party {
    const name = written.trim().toLowerCase();
    if (name === USER_NAME && !isUser(from)) return userIn(from.cwd, from.project);
    const visible = this.roster.members().filter(({ party }) => isUser(from) || party.project === from.project);
    const named = visible.find(({ party }) => party.name === name || party.session === written);
    if (named?.party.name === from.name) throw new Error(`${from.name} is your own name.`);
    if (named?.isLive && this.takesPart(named)) return named.party;

    const remote = this.remote?.of(from) ?? [];
    const [afar, namesake] = remote.filter(({ party }) => isCalled(party, name));
    if (afar && !namesake) return afar.party;

    const peers = this.peersOf(from).map(({ party }) => party);
    const [only, another] = peers.filter(({ harness, subagent }) => harness === name && !subagent);
    if (only && !another) return only;
    const cause = named
      ? `${named.party.name} ${named.isLive ? 'has the relay turned off' : 'has ended'}`
      : `${namesake ? 'More than one' : 'No'} agent is named "${clip(oneLine(written), 80)}"`;
    const others = remote.filter(({ party, isPresent }) => isPresent || isCalled(party, name)).slice(0, MOST_LISTED);
    const known = [
      ...[...peers, ...others.map(({ party }) => party)].map((peer) => peer.name),
      ...(isUser(from) ? [] : [USER_NAME]),
    ];
    const list = known.length > 0 ? `Known here: ${known.join(', ')}.` : 'No session is live in this project.';
    throw new Error(`${cause}, so nothing was sent. ${list}${this.remote?.hintFor(from) ?? ''}`);
  }

  settingsOf({ party: { cwd }, disable }: Pick<Member, 'party' | 'disable'>): Settings {
    return this.settings.inForce(cwd, projectOf(cwd), disable);
  }

  takesPart(member: Member): boolean {
    return isRelayOpenTo(this.settingsOf(member), member.party.harness);
  }

  private othersOf(me: Party): Member[] {
    return this.roster
      .members()
      .filter(({ party, isLive }) => isLive && party.project === me.project && party.name !== me.name);
  }
}

/** In full, or without the end of its machine's id. */
function isCalled({ name }: Party, written: string): boolean {
  return name === written || name.slice(0, name.lastIndexOf('-')) === written;
}

export function userIn(cwd: string, project: string = projectOf(cwd).key): Party {
  return { name: USER_NAME, harness: USER_NAME, session: '', mailbox: `${USER_NAME} ${project}`, project, cwd };
}
