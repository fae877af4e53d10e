import { activityOf, filesOf } from '../../activity/hookActivity';
import type { HookActivity } from '../../core/activity';
import { HubClosing, messageOf } from '../../core/errors';
import type { HubEvent, Outcome, Unheard } from '../../core/events';
import { markSeen } from '../../core/lastSeen';
import type { Log } from '../../core/log';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import type { Patience } from '../../core/patience';
import { type Project, projectOf } from '../../core/project';
import { isCapturedFrom, isRelayOpenTo, type Settings } from '../../core/settings/settings';
import type { Remembered } from '../../memory/memory';
import type { Features } from '../features';
import type { Sender } from '../socket/listener';
import type { Request } from '../socket/wire';
import { Copies } from './copies';
import { type Hook, readSettledHook, unheardOf } from './hook';
import { patienceOf } from './patience';
import { SharedVerdicts } from './sharedVerdicts';

/** One event on its way through the features. */
interface Passage {
  readonly event: HubEvent;
  readonly hook: Hook;
  readonly project: Project;
  readonly settings: Settings;
  /** The absolute paths that its tool call names. */
  readonly files: readonly string[];
  readonly patience: Patience;
}

const MARK_SEEN_EVERY_MS = 1000;
/** Half of what a hook waits unless it is told otherwise. */
const SLOW_VERDICT_MS = 1000;

/** Takes each hook through the guard, memory and the relay, in that order. */
export class Pipeline {
  private readonly copies: Copies;
  private readonly verdicts = new SharedVerdicts();
  private readonly seenAt = new Map<string, number>();

  constructor(
    private readonly machine: Machine,
    private readonly features: Features,
    private readonly log: Log,
  ) {
    this.copies = new Copies(machine);
  }

  /** Throws when the event could not be stored, which makes the launcher spool it. */
  async answer(request: Request, sender: Sender): Promise<string> {
    if (request.header['env.HARNESS_HUB_PROBE'] === '1') return 'harness-hub ok';
    const hook = await readSettledHook(request);
    this.markSeen(hook.harness);
    let outcome: Outcome = {};
    for (const event of hook.events) outcome = await this.outcomeOf(event, hook, sender);
    return hook.reply(outcome);
  }

  /** Makes what a lost reply carried due again. */
  takeBack(unheard: Unheard): void {
    const { relay, memory, settings } = this.features;
    relay.takeBack(unheard);
    const { id, hook } = unheard;
    if (!hook) return;
    const project = projectOf(hook.cwd);
    memory.takeBack({ ...hook, id }, project, settings.inForce(hook.cwd, project, hook.disable).memory);
  }

  private async outcomeOf(event: HubEvent, hook: Hook, sender: Sender): Promise<Outcome> {
    const standing = this.copies.standingOf(hook.source, event);
    if (standing === 'unwanted') return {};
    const passage = this.passageOf(event, hook, sender);
    if (standing === 'copy') return this.judge(passage);

    sender.onUnheard(() => this.takeBack(unheardOf(event, hook)));
    // A call is shown before the question that it may raise. Any other event waits for what memory makes of it.
    if (isGuarded(event)) this.show(passage);
    const verdict = await this.judge(passage);
    if (verdict.deny) return verdict;
    this.observe(passage);
    const outcome = { ...(await this.remember(passage)), ...verdict };
    return outcome.deny ? outcome : this.relay(outcome, passage);
  }

  private passageOf(event: HubEvent, hook: Hook, sender: Sender): Passage {
    const project = projectOf(event.cwd);
    const settings = this.features.settings.forEvent(event, project, hook.env.HARNESS_HUB_DISABLE);
    const patience = patienceOf(sender, hook.deadline);
    return { event, hook, project, settings, files: filesOf(event), patience };
  }

  private async judge({ event, hook, project, settings, patience }: Passage): Promise<Outcome> {
    if (!isGuarded(event)) return {};
    const the = { event, project, env: hook.env, settings: settings.guard, patience };
    const slow = setTimeout(patience.extend, SLOW_VERDICT_MS);
    return this.verdicts
      .outcomeOf(the, hook.source, () => this.features.guard.decide(the))
      .finally(() => clearTimeout(slow));
  }

  /** Tells those who follow events and have no say in the reply. */
  private observe({ event, hook: { env }, project }: Passage): void {
    const { teamwork, delegation, callers, relayCallers } = this.features;
    if (event.kind === 'session-start') teamwork.onSessionStart(event.cwd, project.key, env);
    delegation.observe(event, env);
    callers.observe(event, env.HARNESS_HUB_DISABLE);
    relayCallers.observe(event);
  }

  private async remember(passage: Passage): Promise<Remembered> {
    const { event, project, settings, patience } = passage;
    let remembered: Remembered = {};
    try {
      remembered = await this.features.memory.handle(event, project, settings.memory, patience);
      return remembered;
    } finally {
      if (!isGuarded(event)) this.show(passage, { record: remembered.record, recalled: remembered.inject?.length });
    }
  }

  /** A failure of the relay costs neither the verdict nor the recall. */
  private async relay(outcome: Outcome, passage: Passage): Promise<Outcome> {
    const { event, hook, settings, patience } = passage;
    if (!isRelayOpenTo(settings, event.harness)) return outcome;
    const changedFiles = (): readonly string[] => this.filesChangedBy(passage);
    const firing = { event, changedFiles, env: hook.env, settings: settings.relay, began: hook.began, patience };
    try {
      return await this.features.relay.handle(outcome, firing);
    } catch (error) {
      if (error instanceof HubClosing) throw error;
      this.log(`The relay failed: ${messageOf(error)}`);
      return outcome;
    }
  }

  private filesChangedBy({ event, hook: { env }, project, settings, files }: Passage): readonly string[] {
    if (!('tool' in event)) return [];
    const { tool, cwd } = event;
    if (tool.kind === 'shell') return this.features.judge.filesChangedBy({ tool, cwd, project, env }, settings.guard);
    return tool.kind === 'write' ? files : [];
  }

  private show(passage: Passage, stored?: Pick<HookActivity, 'record' | 'recalled'>): void {
    const { event, hook, project, settings, files } = passage;
    const { activity } = this.features;
    const { HARNESS_HUB_WORKER: worker, HARNESS_HUB_DISABLE: disable } = hook.env;
    if (worker) activity.sessions.bindWorker(worker, event);
    activity.add({ ...activityOf(event, project, files, isCapturedFrom(settings.memory, event.harness)), ...stored });
    activity.sessions.observe(event, { parent: hook.parent, disable });
  }

  private markSeen(harness: string): void {
    const now = performance.now();
    if (now - (this.seenAt.get(harness) ?? -Infinity) < MARK_SEEN_EVERY_MS) return;
    this.seenAt.set(harness, now);
    try {
      markSeen(hubPaths(this.machine), harness);
    } catch (error) {
      this.log(`Cannot note that ${harness} is working: ${messageOf(error)}`);
    }
  }
}

function isGuarded(event: HubEvent): event is HubEvent & { kind: 'before-tool' | 'permission-request' } {
  return event.kind === 'before-tool' || event.kind === 'permission-request';
}
