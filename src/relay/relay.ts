import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { MessageActivity, Named } from '../core/activity';
import type { Outcome, Unheard } from '../core/events';
import { isUser, type Mail, type Message, type Party } from '../core/messages';
import type { HubPaths } from '../core/paths';
import type { Roster } from '../core/roster';
import type { SettingsFile } from '../core/settings/settingsFile';
import { clip } from '../core/text/text';
import { Changes } from './changes';
import { Collisions } from './collisions';
import { Delivery } from './delivery';
import { Directory } from './directory';
import { ExtraTurns } from './extraTurns';
import { Machines } from './machines/machines';
import { Mailboxes, plain } from './mailboxes';
import { type Firing, Push } from './push';
import { Sending } from './sending';
import { Stops } from './stops';
import { Waking } from './waking';
import { WorkerMail } from './workerMail';

const LONGEST_EVENT_TEXT = 300;
/** After these a session may be idle, and so may be woken. */
const IDLING = ['session-start', 'stop', 'interrupt', 'failure'];

/** Messages between sessions, and warnings of collisions. */
export class Relay {
  readonly directory: Directory;
  readonly sending: Sending;
  readonly delivery: Delivery;
  readonly waking: Waking;
  readonly workers: WorkerMail;
  readonly collisions: Collisions;
  readonly machines: Machines;
  private readonly mailboxes: Mailboxes;
  private readonly push: Push;
  private readonly changes = new Changes();

  constructor(
    paths: HubPaths,
    private readonly roster: Roster,
    settings: SettingsFile,
    announce: (event: MessageActivity) => void,
  ) {
    const { changes } = this;
    const turns = new ExtraTurns();
    this.mailboxes = new Mailboxes(join(paths.state, 'messages.jsonl'), (message) => {
      announce(activityOf(message));
      changes.announce();
      if (message.to.remote && message.state === 'queued') this.machines.nudge();
    });
    this.collisions = new Collisions(join(paths.state, 'edits.jsonl'), roster);
    this.directory = new Directory(roster, settings);
    this.machines = new Machines({ paths, roster, directory: this.directory, mailboxes: this.mailboxes }, settings);
    this.sending = new Sending(this.mailboxes, this.directory);
    this.delivery = new Delivery(this.mailboxes, roster);
    const stops = new Stops(this.mailboxes, this.delivery, roster, turns, changes);
    this.push = new Push(this.delivery, this.directory, stops, turns, this.collisions);
    this.waking = new Waking(this.delivery, this.directory, stops, turns, changes);
    this.workers = new WorkerMail(roster, this.sending, this.delivery);
  }

  /** Adds to what the other features want done about an event. */
  async handle(outcome: Outcome, firing: Firing): Promise<Outcome> {
    const me = this.roster.find(firing.event);
    const result = me ? await this.push.addTo(outcome, me, firing) : outcome;
    if (IDLING.includes(firing.event.kind)) this.changes.announce();
    return result;
  }

  /**
   * Waits for the answer to a request, and takes the asker's mail. A request to the asker ends the wait too, so that
   * two agents who ask each other do not both sit it out.
   */
  async answerTo(
    request: Message,
    seconds: number,
    carrier: string,
    signal: AbortSignal,
  ): Promise<Mail & { request: Message }> {
    const current = (): Message => plain(this.mailboxes.get(request.id) ?? request);
    const isOver = (): true | undefined =>
      ['answered', 'refused'].includes(current().state) ||
      this.delivery
        .waitingFor(request.from)
        .some(({ kind, from }) => kind === 'request' && from.name === request.to.name) ||
      this.roster.find(request.to)?.isLive === false ||
      undefined;
    await this.changes.until(isOver, Date.parse(request.time) + 1000 * seconds, signal);
    signal.throwIfAborted();
    return { ...this.delivery.take(request.from, carrier), request: current() };
  }

  takeBack({ id, hook }: Unheard): void {
    if (hook?.kind === 'stop' && !hook.subagent) this.roster.markStopped(hook);
    this.delivery.takeBack(id);
    this.collisions.takeBack(id);
    this.changes.announce();
  }

  /** Oldest first. */
  history(): Message[] {
    return this.mailboxes.all().map(plain);
  }

  forget(project: string, sessions?: ReadonlySet<string>): void {
    this.mailboxes.forget(project, sessions);
    this.collisions.forget(project, sessions);
  }

  /** Those who wait try the next hub. */
  close(): Promise<void> {
    this.changes.close();
    return this.machines.close();
  }
}

function activityOf({ id, from, to, state, text }: Message): MessageActivity {
  const named = ({ name, harness, session }: Party): Named => ({ name, harness, session });
  const { harness, session, subagent, cwd, project } = isUser(from) || from.remote ? to : from;
  return {
    kind: 'message',
    id: randomUUID(),
    time: new Date().toISOString(),
    ...{ harness, session, subagent, cwd, project },
    message: id,
    from: named(from),
    to: named(to),
    state,
    text: clip(text, LONGEST_EVENT_TEXT),
  };
}
