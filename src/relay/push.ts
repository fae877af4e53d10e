import type { HubEvent, Outcome } from '../core/events';
import type { Environment } from '../core/machine';
import type { Party } from '../core/messages';
import type { Patience } from '../core/patience';
import { MCP_SERVER_NAME } from '../core/product';
import type { Member } from '../core/roster';
import type { RelaySettings } from '../core/settings/settings';
import { noticeBlock, withoutMessages } from '../core/text/messageBlock';
import type { Collisions } from './collisions';
import { type Delivery, ROOM } from './delivery';
import type { Directory } from './directory';
import type { ExtraTurns } from './extraTurns';
import type { Stops } from './stops';

/** One event of a hook that counts. */
export interface Firing {
  readonly event: HubEvent;
  /** The real paths that its tool call changes. A shell command has to be read for that. */
  changedFiles(): readonly string[];
  readonly settings: RelaySettings;
  readonly env: Environment;
  /** When the hook began, which may be before this hub did. */
  readonly began: number;
  readonly patience: Patience;
}

/** What the relay adds to a hook's reply. */
export class Push {
  constructor(
    private readonly delivery: Delivery,
    private readonly directory: Directory,
    private readonly stops: Stops,
    private readonly turns: ExtraTurns,
    private readonly collisions: Collisions,
  ) {}

  /** `outcome` is what the other features want. */
  async addTo(outcome: Outcome, me: Member, firing: Firing): Promise<Outcome> {
    const { event } = firing;
    const { party } = me;
    if (isFromUser(event)) this.turns.reset(party.name);
    const warning = this.collisions.warningAt(party, firing);
    if (event.kind === 'stop' || event.kind === 'subagent-stop') {
      // At a subagent's stop that does not say whose it is, the text would reach the wrong agent.
      const canHold = event.can.includes('hold') && (event.kind === 'stop' || party.subagent);
      return canHold ? { ...outcome, hold: await this.stops.holdFor(party, firing) } : outcome;
    }
    // Where no text can come with the call, turning it back once is the only way to say so in time.
    if (!event.can.includes('inject'))
      return warning
        ? { deny: noticeBlock(`${warning} This call was not made. Your next try will go through.`) }
        : outcome;

    const before = [outcome.inject, this.greetingAt(me, event), warning && noticeBlock(warning)].filter(Boolean);
    const room = ROOM - before.join('\n').length;
    const mail = carriesMail(event, outcome) ? this.mailAt(party, firing, room) : '';
    return { ...outcome, inject: [...before, mail].filter(Boolean).join('\n') || undefined };
  }

  private mailAt(party: Party, { event }: Firing, room: number): string {
    return event.textMayVanish ? this.delivery.announcementFor(party) : this.delivery.take(party, event.id, room).text;
  }

  /** A session that is alone has no use for its name, and learns it with its first message. */
  private greetingAt({ party, firstPrompt }: Member, event: HubEvent): string | undefined {
    const isStart = event.injectsAtStart ? event.kind === 'session-start' : event.id === firstPrompt;
    if (!isStart || party.subagent || !this.directory.hasPeers(party)) return undefined;
    return noticeBlock(
      `You are ${party.name}. Other agents work here: relay_peers lists them, relay_send writes to one.`,
    );
  }
}

function isFromUser(event: HubEvent): boolean {
  return event.kind === 'prompt' && event.text !== '' && withoutMessages(event.text) === event.text;
}

function carriesMail(event: HubEvent, { ask }: Outcome): boolean {
  if (event.kind === 'subagent-start') return event.subagent !== undefined;
  if (event.kind !== 'before-tool') return true;
  // The text would be lost with a call that the user refuses, and the inbox would be empty when its call came.
  return !ask && !(event.tool.kind === 'mcp' && event.tool.server === MCP_SERVER_NAME);
}
