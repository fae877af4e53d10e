import { isUser, type Party } from '../../core/messages';
import { setNewest } from '../../core/setNewest';
import { isRelayOpenTo } from '../../core/settings/settings';
import type { RemotePeer, RemotePeers } from '../directory';
import { QUEUED_FOR_MS } from '../mailboxes';
import type { KnownMachines } from './knownMachines';
import type { LocalRelay } from './machines';
import { type Agent, agentSchema, MOST_AGENTS, partyOn, type Sender, sharedProjectOf, speakerOf } from './packets';

export const HEARTBEAT_MS = 3000;
const GONE_AFTER_MS = 4 * HEARTBEAT_MS;
const MOST_PRESENT = 200;

/** Who is at work on the other machines, and whom this one shows them. Only our own clock says who has gone. */
export class Peers implements RemotePeers {
  private readonly heard = new Map<string, { at: number; agents: readonly Agent[] }>();

  constructor(
    private readonly local: LocalRelay,
    private readonly known: KnownMachines,
  ) {}

  hear(sender: Sender, agents: readonly Agent[]): void {
    setNewest(this.heard, sender.id, { at: performance.now(), agents }, MOST_PRESENT);
    const before = this.known.get(sender.id);
    if (before?.label !== sender.label || withoutStatus(before.agents) !== withoutStatus(agents))
      this.known.update(sender.id, { ...sender, agents });
  }

  of(me: Party): RemotePeer[] {
    const project = sharedProjectOf(me.project);
    const settings = this.local.directory.settingsOf({ party: me });
    const mayMeet = ({ harness, only }: Agent): boolean =>
      isRelayOpenTo(settings, harness) && (isUser(me) || (only?.includes(me.harness) ?? true));
    return this.known.all().flatMap((machine) => {
      const present = this.presentOn(machine.id);
      const remembered = Date.now() - machine.time < QUEUED_FOR_MS ? machine.agents : [];
      return (present ?? remembered)
        .filter((agent) => agent.project === project && mayMeet(agent))
        .map((agent) => ({ party: partyOn(machine, agent, me), status: agent.status, isPresent: Boolean(present) }));
    });
  }

  hintFor(me: Party): string {
    return sharedProjectOf(me.project) ? '' : ' This project has no git remote, so other machines cannot be reached.';
  }

  /** The live agents here that take part, in projects that have a remote address. */
  ours(): Agent[] {
    const { roster, directory } = this.local;
    const agents = roster.members().flatMap((member) => {
      const { party, status, isLive } = member;
      const project = isLive && sharedProjectOf(party.project);
      if (!project || !directory.takesPart(member)) return [];
      const only = directory.settingsOf(member).memory.harnesses;
      return agentSchema.safeParse({ ...speakerOf(party), project, status, only }).data ?? [];
    });
    return agents.slice(0, MOST_AGENTS);
  }

  /** Whether an agent here shares its project with one on a machine that is present. */
  haveCompany(): boolean {
    const projects = new Set(this.ours().map(({ project }) => project));
    return [...this.heard.keys()].some((id) => this.presentOn(id)?.some(({ project }) => projects.has(project)));
  }

  private presentOn(id: string): readonly Agent[] | undefined {
    const heard = this.heard.get(id);
    return heard && performance.now() - heard.at < GONE_AFTER_MS ? heard.agents : undefined;
  }
}

function withoutStatus(agents: readonly Agent[]): string {
  return agents
    .map((agent) => JSON.stringify({ ...agent, status: undefined }))
    .sort()
    .join();
}
