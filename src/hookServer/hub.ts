import { messageOf } from '../core/errors';
import type { HubEvent, Outcome } from '../core/events';
import { markSeen } from '../core/lastSeen';
import type { Log } from '../core/log';
import type { Machine } from '../core/machine';
import { type HubPaths, hubPaths } from '../core/paths';
import { projectOf } from '../core/project';
import { SettingsFile } from '../core/settingsFile';
import { Memory } from '../memory/memory';
import type { Handlers } from './api';
import { Callers } from './callers';
import { Copies } from './copies';
import { readSettledHook } from './hookRequest';
import { memoryCalls } from './memoryCalls';
import type { Request } from './wire';

const MARK_SEEN_EVERY_MS = 1000;

/** Routes hooks and calls to the features. It knows nothing of sockets or of who owns it. */
export class Hub {
  private readonly paths: HubPaths;
  private readonly settings: SettingsFile;
  private readonly memory: Memory;
  private readonly copies: Copies;
  private readonly callers = new Callers();
  private readonly seenAt = new Map<string, number>();
  private readonly handlers: Handlers;

  constructor(
    machine: Machine,
    private readonly log: Log,
  ) {
    this.paths = hubPaths(machine);
    this.settings = new SettingsFile(machine);
    this.copies = new Copies(machine);
    this.memory = new Memory(machine, log);
    this.handlers = memoryCalls(this.memory.library, this.settings, this.callers);
  }

  /** Throws when the event could not be stored, which makes the launcher spool it. */
  async answerHook(request: Request): Promise<string> {
    if (request.header['env.HARNESS_HUB_PROBE'] === '1') return 'harness-hub ok';
    const { harness, source, events, env, reply } = await readSettledHook(request);
    this.markSeen(harness);
    let outcome: Outcome = {};
    for (const event of events) {
      if (this.copies.counts(source, event)) outcome = await this.handle(event, env.HARNESS_HUB_DISABLE);
    }
    return reply(outcome);
  }

  async answerCall(method: string, { header, body }: Request): Promise<unknown> {
    if (!Object.hasOwn(this.handlers, method)) throw new Error(`The hub has no call named ${method}.`);
    return this.handlers[method as keyof Handlers](JSON.parse(body.toString()), header.id ?? '');
  }

  /** Background work, a little at a time. */
  upkeep(): void {
    this.memory.upkeep(this.settings.forUser().memory.maxMegabytes);
  }

  /** Brings the files into their resting state. Requests are still served meanwhile. */
  tidy(): Promise<void> {
    return this.memory.tidy(this.settings.forUser().memory.maxMegabytes);
  }

  close(): Promise<void> {
    return this.memory.close();
  }

  private handle(event: HubEvent, disable: string | undefined): Outcome | Promise<Outcome> {
    this.callers.observe(event, disable);
    const project = projectOf(event.cwd);
    const { memory } = this.settings.inForce(event.cwd, project, disable);
    return this.memory.handle(event, project, memory);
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
