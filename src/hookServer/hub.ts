import { messageOf } from '../core/errors';
import { removeAbandonedDrafts } from '../core/files/privateFiles';
import type { Log } from '../core/log';
import type { Machine } from '../core/machine';
import { type HubPaths, hubPaths } from '../core/paths';
import type { Handlers, HubIdentity } from './api';
import { activityCalls } from './calls/activityCalls';
import { memoryCalls } from './calls/memoryCalls';
import { relayCalls } from './calls/relayCalls';
import { createFeatures, type Features } from './features';
import { Pipeline } from './hooks/pipeline';
import type { Sender } from './socket/listener';
import type { Request } from './socket/wire';
import { UnheardNotes } from './unheard';

const LINK_AFTER_MS = 300;

/** Routes hooks and calls to the features. It knows nothing of sockets or of who owns it. */
export class Hub {
  private readonly paths: HubPaths;
  private readonly features: Features;
  private readonly pipeline: Pipeline;
  private readonly unheard: UnheardNotes;
  private readonly handlers: Handlers;

  constructor(
    machine: Machine,
    private readonly log: Log,
    host: HubIdentity['host'],
  ) {
    this.paths = hubPaths(machine);
    this.features = createFeatures(machine, log, host);
    this.pipeline = new Pipeline(machine, this.features, log);
    this.unheard = new UnheardNotes(this.paths, (unheard) => this.pipeline.takeBack(unheard), log);
    const { settings, activity, inbox, guard, memory, relay, delegation, teamwork, callers, relayCallers } =
      this.features;
    this.handlers = {
      ...teamwork.calls,
      ...delegation.calls,
      ...memoryCalls(memory, settings, callers),
      ...activityCalls(activity, guard, inbox, settings),
      ...relayCalls(relay, activity.sessions, relayCallers),
    };
    // Not before the hook that started this hub has had its reply.
    setTimeout(() => relay.machines.follow(), LINK_AFTER_MS).unref();
  }

  answerHook(request: Request, sender: Sender): Promise<string> {
    return this.pipeline.answer(request, sender);
  }

  async answerCall(method: string, { header, body }: Request, sender: Sender): Promise<unknown> {
    if (!Object.hasOwn(this.handlers, method)) throw new Error(`The hub has no call named ${method}.`);
    return this.handlers[method as keyof Handlers](JSON.parse(body.toString()), header.id ?? '', sender);
  }

  /** Background work, a little at a time. A failure must not end the hub. */
  upkeep(): void {
    const { delegation, activity, relay, memory, settings } = this.features;
    try {
      this.unheard.collect();
      delegation.upkeep();
      activity.sessions.sweep();
      void relay.machines.follow();
      memory.upkeep(settings.forUser().memory.maxMegabytes);
      for (const folder of [this.paths.root, this.paths.state, this.paths.spool]) removeAbandonedDrafts(folder);
    } catch (error) {
      this.log(`Upkeep failed: ${messageOf(error)}`);
    }
  }

  /** Whether there is a reason to stay, though no request comes. */
  isBusy(): boolean {
    return this.features.relay.machines.isBusy();
  }

  /** Brings the files into their resting state. Requests are still served meanwhile. */
  tidy(): Promise<void> {
    const { memory, settings } = this.features;
    return memory.tidy(settings.forUser().memory.maxMegabytes);
  }

  async close(): Promise<void> {
    const { inbox, delegation, relay, teamwork, memory, activity } = this.features;
    this.unheard.close();
    inbox.close();
    delegation.close();
    await relay.close();
    await teamwork.close();
    await memory.close();
    activity.save();
  }
}
