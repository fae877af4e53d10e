import { Activity } from '../activity/activity';
import { activityOf } from '../activity/hookActivity';
import { messageOf } from '../core/errors';
import type { HubEvent, Outcome } from '../core/events';
import { markSeen } from '../core/lastSeen';
import type { Log } from '../core/log';
import type { Machine } from '../core/machine';
import { type HubPaths, hubPaths } from '../core/paths';
import { projectOf } from '../core/project';
import { isCapturedFrom } from '../core/settings';
import { SettingsFile } from '../core/settingsFile';
import { type Case, Guard } from '../guard/guard';
import { Inbox } from '../guard/inbox';
import { Memory } from '../memory/memory';
import { activityCalls } from './activityCalls';
import type { Handlers, HubIdentity, RelayApi } from './api';
import { Callers } from './callers';
import { Copies } from './copies';
import { createJudge } from './createJudge';
import { type Hook, readSettledHook } from './hookRequest';
import type { Sender } from './listener';
import { memoryCalls } from './memoryCalls';
import { patienceOf } from './patience';
import { SharedVerdicts } from './sharedVerdicts';
import type { Request } from './wire';

const MARK_SEEN_EVERY_MS = 1000;
/** Half of what a hook waits unless it is told otherwise. */
const SLOW_VERDICT_MS = 1000;

/** Routes hooks and calls to the features. It knows nothing of sockets or of who owns it. */
export class Hub {
  private readonly paths: HubPaths;
  private readonly settings: SettingsFile;
  private readonly activity: Activity;
  private readonly inbox: Inbox;
  private readonly guard: Guard;
  private readonly memory: Memory;
  private readonly copies: Copies;
  private readonly verdicts = new SharedVerdicts();
  private readonly callers = new Callers();
  private readonly seenAt = new Map<string, number>();
  private readonly handlers: Omit<Handlers, keyof RelayApi>;

  constructor(
    machine: Machine,
    private readonly log: Log,
    host: HubIdentity['host'],
  ) {
    this.paths = hubPaths(machine);
    this.settings = new SettingsFile(machine);
    this.copies = new Copies(machine);
    this.activity = new Activity(this.paths, log);
    const announce = this.activity.add.bind(this.activity);
    this.inbox = new Inbox(host === 'editor', announce, (id) => this.activity.events.some((event) => event.id === id));
    this.guard = new Guard(this.paths, createJudge(machine), log, { inbox: this.inbox, onDecision: announce });
    this.memory = new Memory(machine, log, (project, sessions) => {
      this.activity.forgetText(project, sessions);
      this.guard.audit.forgetText(project, sessions);
    });
    this.handlers = {
      ...memoryCalls(this.memory.library, this.settings, this.callers),
      ...activityCalls(this.activity, this.guard, this.inbox, this.settings),
    };
  }

  /** Throws when the event could not be stored, which makes the launcher spool it. */
  async answerHook(request: Request, sender: Sender): Promise<string> {
    if (request.header['env.HARNESS_HUB_PROBE'] === '1') return 'harness-hub ok';
    const hook = await readSettledHook(request);
    this.markSeen(hook.harness);
    let outcome: Outcome = {};
    for (const event of hook.events) outcome = await this.handle(event, hook, sender);
    return hook.reply(outcome);
  }

  async answerCall(method: string, { header, body }: Request, sender: Sender): Promise<unknown> {
    if (!Object.hasOwn(this.handlers, method)) throw new Error(`The hub has no call named ${method}.`);
    return this.handlers[method as keyof Hub['handlers']](JSON.parse(body.toString()), header.id ?? '', sender);
  }

  /** Background work, a little at a time. */
  upkeep(): void {
    this.memory.upkeep(this.settings.forUser().memory.maxMegabytes);
  }

  /** Brings the files into their resting state. Requests are still served meanwhile. */
  tidy(): Promise<void> {
    return this.memory.tidy(this.settings.forUser().memory.maxMegabytes);
  }

  async close(): Promise<void> {
    this.inbox.close();
    await this.memory.close();
    this.activity.save();
  }

  private async handle(event: HubEvent, hook: Hook, sender: Sender): Promise<Outcome> {
    const { env, source } = hook;
    const standing = this.copies.standingOf(source, event);
    if (standing === 'unwanted') return {};
    const project = projectOf(event.cwd);
    const settings = this.settings.inForce(event.cwd, project, env.HARNESS_HUB_DISABLE);
    if (standing === 'counts')
      this.activity.add(activityOf(event, project, isCapturedFrom(settings.memory, event.harness)));

    const patience = patienceOf(sender, hook.deadline);
    const isGuarded = event.kind === 'before-tool' || event.kind === 'permission-request';
    const verdict = isGuarded
      ? await this.verdictOn({ event, project, env, settings: settings.guard, patience }, hook)
      : {};
    if (verdict.deny || standing === 'copy') return verdict;

    this.callers.observe(event, env.HARNESS_HUB_DISABLE);
    return { ...(await this.memory.handle(event, project, settings.memory)), ...verdict };
  }

  private verdictOn(the: Case, { source }: Hook): Promise<Outcome> {
    const slow = setTimeout(the.patience.extend, SLOW_VERDICT_MS);
    return this.verdicts.outcomeOf(the, source, () => this.guard.decide(the)).finally(() => clearTimeout(slow));
  }

  private markSeen(harness: string): void {
    const now = performance.now();
    if (now - (this.seenAt.get(harness) ?? -Infinity) < MARK_SEEN_EVERY_MS) return;
    this.seenAt.set(harness, now);
    try {
      markSeen(this.paths, harness);
    } catch (error) {
      this.log(`Cannot note that ${harness} is working: ${messageOf(error)}`);
    }
  }
}
