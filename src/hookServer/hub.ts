import { Activity } from '../activity/activity';
import { activityOf, filesOf } from '../activity/hookActivity';
import type { HookActivity } from '../core/activity';
import { HubClosing, messageOf } from '../core/errors';
import type { HubEvent, Outcome } from '../core/events';
import { markSeen } from '../core/lastSeen';
import type { Log } from '../core/log';
import type { Machine } from '../core/machine';
import { type HubPaths, hubPaths } from '../core/paths';
import { projectOf } from '../core/project';
import { isCapturedFrom, isRelayOpenTo } from '../core/settings';
import { SettingsFile } from '../core/settingsFile';
import { type Case, Guard } from '../guard/guard';
import { Inbox } from '../guard/inbox';
import { Memory, type Remembered } from '../memory/memory';
import type { Firing } from '../relay/push';
import { Relay } from '../relay/relay';
import type { Handlers, HubIdentity } from './api';
import { activityCalls } from './calls/activityCalls';
import { Callers } from './calls/callers';
import { Delegation } from './calls/delegation';
import { memoryCalls } from './calls/memoryCalls';
import { RelayCallers } from './calls/relayCallers';
import { relayCalls } from './calls/relayCalls';
import { Teamwork } from './calls/teamwork';
import { Copies } from './hooks/copies';
import { createJudge } from './hooks/createJudge';
import { type Hook, readSettledHook } from './hooks/hook';
import { patienceOf } from './hooks/patience';
import { SharedVerdicts } from './hooks/sharedVerdicts';
import type { Sender } from './socket/listener';
import type { Request } from './socket/wire';

const LINK_AFTER_MS = 300;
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
  private readonly relay: Relay;
  private readonly relayCallers: RelayCallers;
  private readonly delegation: Delegation;
  private readonly teamwork: Teamwork;
  private readonly copies: Copies;
  private readonly verdicts = new SharedVerdicts();
  private readonly callers = new Callers();
  private readonly seenAt = new Map<string, number>();
  private readonly handlers: Handlers;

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
    this.relay = new Relay(this.paths, this.activity.sessions, this.settings, announce);
    this.relayCallers = new RelayCallers(this.activity.sessions, this.callers, this.settings);
    this.memory = new Memory(machine, log, (project, sessions) => {
      this.activity.forgetText(project, sessions);
      this.guard.audit.forgetText(project, sessions);
      this.relay.forget(project, sessions);
      this.delegation.forgetText(project);
    });
    this.delegation = new Delegation({
      activity: this.activity,
      library: this.memory.library,
      settings: this.settings,
      log,
      mail: this.relay.workers,
      partyOf: (caller) => this.relayCallers.partyOf(caller),
    });
    this.teamwork = new Teamwork(machine, this.memory.library, this.settings);
    this.handlers = {
      ...this.teamwork.calls,
      ...this.delegation.calls,
      ...memoryCalls(this.memory, this.settings, this.callers),
      ...activityCalls(this.activity, this.guard, this.inbox, this.settings),
      ...relayCalls(this.relay, this.activity.sessions, this.relayCallers),
    };
    // Not before the hook that started this hub has had its reply.
    setTimeout(() => this.relay.machines.follow(), LINK_AFTER_MS).unref();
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
    return this.handlers[method as keyof Handlers](JSON.parse(body.toString()), header.id ?? '', sender);
  }

  /** Background work, a little at a time. A failure must not end the hub. */
  upkeep(): void {
    try {
      this.delegation.upkeep();
      this.activity.sessions.sweep();
      void this.relay.machines.follow();
      this.memory.upkeep(this.settings.forUser().memory.maxMegabytes);
    } catch (error) {
      this.log(`Upkeep failed: ${messageOf(error)}`);
    }
  }

  /** Whether there is a reason to stay, though no request comes. */
  isBusy(): boolean {
    return this.relay.machines.isBusy();
  }

  /** Brings the files into their resting state. Requests are still served meanwhile. */
  tidy(): Promise<void> {
    return this.memory.tidy(this.settings.forUser().memory.maxMegabytes);
  }

  async close(): Promise<void> {
    this.inbox.close();
    this.delegation.close();
    await this.relay.close();
    await this.teamwork.close();
    await this.memory.close();
    this.activity.save();
  }

  private async handle(event: HubEvent, hook: Hook, sender: Sender): Promise<Outcome> {
    const { env, source } = hook;
    const standing = this.copies.standingOf(source, event);
    if (standing === 'unwanted') return {};
    const project = projectOf(event.cwd);
    const settings = this.settings.inForce(event.cwd, project, env.HARNESS_HUB_DISABLE);
    const patience = patienceOf(sender, hook.deadline);
    const isGuarded = event.kind === 'before-tool' || event.kind === 'permission-request';
    const judge = async (): Promise<Outcome> =>
      isGuarded ? this.verdictOn({ event, project, env, settings: settings.guard, patience }, hook) : {};
    if (standing === 'copy') return judge();

    const files = filesOf(event);
    const entry = activityOf(event, project, files, isCapturedFrom(settings.memory, event.harness));
    // A call is shown before the question that it may raise. Any other event waits for what memory makes of it.
    if (isGuarded) this.show(entry, event, hook);
    const verdict = await judge();
    if (verdict.deny) return verdict;

    if (event.kind === 'session-start') this.teamwork.onSessionStart(event.cwd, project.key, env);
    this.delegation.observe(event, env);
    this.callers.observe(event, env.HARNESS_HUB_DISABLE);
    this.relayCallers.observe(event);
    let remembered: Remembered = {};
    try {
      remembered = await this.memory.handle(event, project, settings.memory);
    } finally {
      if (!isGuarded)
        this.show({ ...entry, record: remembered.record, recalled: remembered.inject?.length }, event, hook);
    }
    const outcome = { ...remembered, ...verdict };
    if (outcome.deny || !isRelayOpenTo(settings, event.harness)) return outcome;
    const carrier = { id: event.id, onUnheard: sender.onUnheard };
    return this.relayed(outcome, { event, files, env, settings: settings.relay, began: hook.began, patience, carrier });
  }

  private show(entry: HookActivity, event: HubEvent, { env, parent }: Hook): void {
    const { sessions } = this.activity;
    if (env.HARNESS_HUB_WORKER) sessions.bindWorker(env.HARNESS_HUB_WORKER, event);
    this.activity.add(entry);
    sessions.observe(event, { parent, disable: env.HARNESS_HUB_DISABLE });
  }

  /** A failure of the relay costs neither the verdict nor the recall. */
  private relayed(outcome: Outcome, firing: Firing): Promise<Outcome> {
    return this.relay.handle(outcome, firing).catch((error) => {
      if (error instanceof HubClosing) throw error;
      this.log(`The relay failed: ${messageOf(error)}`);
      return outcome;
    });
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
