import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { ActivityEvent } from '../core/activity';
import type { Machine } from '../core/machine';
import { hubPaths } from '../core/paths';
import { processStamp } from '../core/processes/processes';
import { compareVersions, VERSION } from '../core/product';
import { installedRuntime } from '../core/runtime';
import type { HubIdentity, Method, Params, Result } from './api';
import { type Answer, exchange } from './socket/exchange';
import { MAX_BODY_BYTES, type Request } from './socket/wire';
import { noteUnheard } from './unheard';

const TAKING_MAIL: readonly Method[] = ['inbox', 'ask'];
const CALL_PATIENCE_MS = 15_000;
const STATUS_PATIENCE_MS = 3000;
const RETRY_EVERY_MS = 15;
const FOLLOW_AGAIN_MS = 200;
const INHERITED_VARIABLES = ['HOME', 'USERPROFILE', 'PATH', 'SystemRoot', 'TZ'];
/** Without these, a hub keeps some 200 MB that it needed only for one large import. */
const RETURN_FREED_MEMORY = { MALLOC_MMAP_THRESHOLD_: '131072', MALLOC_ARENA_MAX: '1' };
/** A small nursery saves memory. Most of a hook's code runs too seldom to be compiled otherwise. */
const ENGINE_FLAGS = ['--max-semi-space-size=4', '--always-sparkplug'];

export interface Follower {
  onEvent(event: ActivityEvent): void;
  /** It has caught up with a hub, which may be another than before, or a question has moved to that hub. */
  onConnect?(): void;
}

/** How every front end talks to the hub. It holds no connection, so the hub is free to move. */
export class HubClient {
  /** Requests that find no hub at the same time wait for one start between them. */
  private isStarting = false;

  constructor(
    private readonly machine: Machine,
    readonly runtimeFolder: string,
  ) {}

  /** Starts a hub if none is running. */
  async call<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
    const request = callOf(method, params);
    let answer: Answer | undefined;
    try {
      answer = await this.deliver(request, CALL_PATIENCE_MS, signal);
      return this.resultOf(answer);
    } finally {
      const wasAnswered = answer?.kind === 'ok' || answer?.kind === 'error';
      if (!wasAnswered && TAKING_MAIL.includes(method))
        noteUnheard(hubPaths(this.machine), { id: `${request.header.id}` });
    }
  }

  /** Passes on each event from now until the signal, whichever hub is running. It starts none, and waits for one. */
  async follow(scope: Omit<Params<'follow'>, 'cursor'>, follower: Follower, signal: AbortSignal): Promise<void> {
    let cursor: Params<'follow'>['cursor'] = { time: new Date().toISOString() };
    const onItem = (text: string): void => {
      const event: ActivityEvent | null = JSON.parse(text);
      if (event) {
        cursor = { id: event.id, time: event.time };
        follower.onEvent(event);
      } else follower.onConnect?.();
    };
    while (!signal.aborted) {
      const request = callOf('follow', { ...scope, cursor });
      const answer = await exchange(this.machine, request, CALL_PATIENCE_MS, signal, { onItem });
      if (answer.kind === 'error') throw new Error(answer.text);
      await delay(FOLLOW_AGAIN_MS, undefined, { signal }).catch(() => {});
    }
  }

  /** The hub that is running now. Starts none. */
  async running(): Promise<HubIdentity | undefined> {
    return (await this.health()).running;
  }

  /** The same, and what to tell the user of a hub that is there but frozen. */
  async health(): Promise<{ running?: HubIdentity; trouble?: string }> {
    const answer = await exchange(this.machine, callOf('status', {}), STATUS_PATIENCE_MS);
    if (answer.kind === 'ok') return { running: JSON.parse(answer.text) };
    if (answer.kind !== 'silent') return {};
    const { log } = hubPaths(this.machine);
    const remedy = `Reload the editor, or end the process that ${log} last names as serving.`;
    return { trouble: `The hub is running but does not answer, so hooks are slow and recall nothing. ${remedy}` };
  }

  /** Returns once the running hub, if any, has stopped. */
  async stop(params: Params<'stop'> = {}): Promise<HubIdentity | undefined> {
    const answer = await exchange(this.machine, callOf('stop', params), CALL_PATIENCE_MS);
    if (answer.kind === 'absent') return undefined;
    const hub = this.resultOf<HubIdentity>(answer);
    const deadline = performance.now() + STATUS_PATIENCE_MS;
    while (hub.host === 'headless' && performance.now() < deadline && processStamp(hub.pid)) await delay(5);
    return hub;
  }

  /** Returns when the running hub ends, or on the signal. */
  async outlive(signal: AbortSignal): Promise<void> {
    await exchange(this.machine, callOf('outlive', {}), CALL_PATIENCE_MS, signal);
  }

  /** Sends a request until a hub that is not older than us answers. The hub acts once on each request id. */
  async deliver(request: Request, patienceMs: number, signal?: AbortSignal): Promise<Answer> {
    let deadline = performance.now() + patienceMs;
    for (;;) {
      const began = performance.now();
      const left = deadline - began;
      const answer = await exchange(this.machine, request, Math.max(left, RETRY_EVERY_MS), signal);
      signal?.throwIfAborted();
      // Only a hub that said "wait" keeps us past the deadline. It has ended, and the next gets its own time.
      if (answer.kind === 'absent' && left > 0 && performance.now() > deadline)
        deadline = performance.now() + patienceMs;
      const isFound = answer.kind !== 'absent' && answer.kind !== 'outdated';
      if (isFound) this.isStarting = false;
      if (isFound || left <= 0) return answer;
      if (!this.isStarting) this.startHeadless();
      await delay(RETRY_EVERY_MS);
    }
  }

  private startHeadless(): void {
    this.isStarting = true;
    const onEnd = (): void => {
      this.isStarting = false;
    };
    const paths = hubPaths(this.machine);
    // The copy in the hub's folder outlasts an update of the extension and a cleared npm cache.
    const installed = installedRuntime(paths);
    const folder =
      installed && compareVersions(installed.version, VERSION) >= 0 ? installed.folder : this.runtimeFolder;
    const inherited = Object.fromEntries(INHERITED_VARIABLES.map((name) => [name, this.machine.env[name]]));
    const env = { ...inherited, ...RETURN_FREED_MEMORY, HARNESS_HUB_HOME: paths.root, ELECTRON_RUN_AS_NODE: '1' };
    spawn(process.execPath, [...ENGINE_FLAGS, join(folder, 'hub.mjs')], {
      cwd: folder,
      env,
      detached: true,
      stdio: 'ignore',
      windowsHide: true,
    })
      .on('error', onEnd)
      .on('exit', onEnd)
      .unref();
  }

  private resultOf<T>(answer: Answer): T {
    if (answer.kind === 'ok') return JSON.parse(answer.text);
    if (answer.kind === 'error') throw new Error(answer.text);
    const cause = answer.kind === 'silent' ? 'is running but does not answer' : 'could not be started';
    throw new Error(`The hub ${cause}. Its log is ${hubPaths(this.machine).log}.`);
  }
}

export function callOf<M extends Method>(method: M, params: Params<M>): Request {
  const body = Buffer.from(JSON.stringify(params));
  if (body.length > MAX_BODY_BYTES) throw new Error(`The request is over the limit of ${MAX_BODY_BYTES >> 20} MB.`);
  return { header: { id: randomUUID(), version: VERSION, method }, body };
}
