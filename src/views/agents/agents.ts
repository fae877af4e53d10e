import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { ActivityEvent, LiveSession } from '../../core/activity';
import { messageOf } from '../../core/errors';
import type { Answer, Question } from '../../core/findings';
import { type Log, openLog } from '../../core/log';
import type { Message, WorkedFile } from '../../core/messages';
import type { Method, Params, Result } from '../../hookServer/api';
import type { HubClient } from '../../hookServer/client';
import type { Worker } from '../../relay/workers/worker';
import type { Context } from '../context';
import { trustedRoots } from '../ui/folders';
import { oneAtATime } from '../ui/oneAtATime';
import { type Failure, failureOf } from '../wiring/failure';
import { sessionKey } from './agentText';

const REST_BETWEEN_READS_MS = 400;
const RETRY_AFTER_MS = 2000;
const MESSAGES_READ = 200;

/** The calls that are made in a project, and what they take besides. */
type Own<M extends Method, P = Params<M>> = P extends unknown ? Omit<P, 'caller'> : never;

/** What the agents on this machine are doing and asking. An event only marks it stale, so a flood of them costs little. */
export class Agents {
  /** The one that appeared last comes first, and none moves as it works. */
  sessions: readonly LiveSession[] = [];
  /** Oldest first. */
  questions: readonly Question[] = [];
  /** The latest, oldest first. */
  messages: readonly Message[] = [];
  /** Newest first. */
  workers: readonly Worker[] = [];
  /** False until a hub has answered. Calling one before that would start a second beside the window's own. */
  isKnown = false;
  /** Why these may be out of date. */
  failure: Failure | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly happened = new vscode.EventEmitter<ActivityEvent>();
  readonly onEvent = this.happened.event;

  private readonly hub: HubClient;
  private readonly scope: Params<'liveSessions'>;
  private readonly log: Log;
  private readonly ending = new AbortController();
  private readonly surveys: vscode.Disposable;
  private readonly refresh = oneAtATime(() => this.readAndRest());
  /** A question can be long, so they are read only when one has come or gone. */
  private areQuestionsStale = true;
  /** The same goes for messages and workers. */
  private isRelayStale = true;

  constructor({ machine, hub, paths, monitor }: Context) {
    this.hub = hub;
    this.scope = { caller: { kind: 'user', folder: machine.home }, allProjects: true };
    this.log = openLog(paths, 'editor');
    // A survey comes each minute. A session also changes by staying silent, of which no event tells.
    this.surveys = monitor.onDidChange(() => this.sessions.length + this.workers.length > 0 && this.refresh());
    void this.follow();
  }

  /** How many agents wait for the user. A call through the gateway has no session, and counts as one. */
  get waiting(): number {
    const sessions = this.sessions.filter(({ status }) => status === 'waiting');
    return new Set([...sessions, ...this.questions].map(sessionKey)).size;
  }

  /** The latest, oldest first. */
  events(which: Omit<Params<'events'>, 'caller'>): Promise<ActivityEvent[]> {
    return this.hub.call('events', { ...this.scope, ...which }, this.ending.signal);
  }

  /** The agents on other machines in this window's projects, each with the folder here that reaches it. */
  async onOtherMachines(): Promise<LiveSession[]> {
    const found = new Map<string, LiveSession>();
    for (const cwd of trustedRoots()) {
      // The call is refused where the relay is off.
      const { peers } = await this.call({ cwd }, 'peers', {}).catch(() => ({ peers: [] }));
      for (const peer of peers) if (peer.machine) found.set(peer.name, { ...peer, cwd });
    }
    return [...found.values()];
  }

  sessionNames(): Promise<Result<'sessionNames'>> {
    return this.hub.call('sessionNames', this.scope, this.ending.signal);
  }

  workedFiles(): Promise<WorkedFile[]> {
    return this.hub.call('workedFiles', this.scope, this.ending.signal);
  }

  /** Calls the hub as the user, in the project of a session or folder. */
  call<M extends Method>(
    { cwd, project }: { cwd: string; project?: string },
    method: M,
    params: Own<M>,
  ): Promise<Result<M>> {
    const caller = { kind: 'user', folder: cwd, projectKey: project };
    return this.hub.call(method, { ...params, caller } as unknown as Params<M>, this.ending.signal);
  }

  /** Forgetting takes text out of messages and tasks, of which no event tells. */
  rereadRelay(): void {
    if (this.messages.length + this.workers.length === 0) return;
    this.isRelayStale = true;
    void this.refresh();
  }

  /** False if it is no longer waiting. */
  answer(id: string, answer: Answer): Promise<boolean> {
    return this.hub.call('answer', { id, answer }, this.ending.signal);
  }

  dispose(): void {
    this.ending.abort();
    vscode.Disposable.from(this.surveys, this.changed, this.happened).dispose();
  }

  private async follow(): Promise<void> {
    const { signal } = this.ending;
    const onConnect = (): void => {
      this.areQuestionsStale = this.isRelayStale = true;
      void this.refresh();
    };
    const onEvent = (event: ActivityEvent): void => {
      this.areQuestionsStale ||= event.kind === 'approval' || event.kind === 'decision';
      this.isRelayStale ||= event.kind === 'message' || event.kind === 'worker';
      void this.refresh();
      this.happened.fire(event);
    };
    while (!signal.aborted) {
      await this.hub
        .follow({ ...this.scope, showsQuestions: true }, { onConnect, onEvent }, signal)
        .catch((error) => this.fail(error));
    }
  }

  private async readAndRest(): Promise<void> {
    const { signal } = this.ending;
    if (signal.aborted) return;
    try {
      if (this.areQuestionsStale) {
        this.areQuestionsStale = false;
        this.questions = await this.hub.call('questions', {}, signal);
      }
      if (this.isRelayStale) {
        this.isRelayStale = false;
        this.messages = await this.hub.call('messages', { ...this.scope, limit: MESSAGES_READ }, signal);
        this.workers = await this.hub.call('workers', this.scope, signal);
      }
      const places = new Map(this.sessions.map((session, place) => [sessionKey(session), place]));
      const placeOf = (session: LiveSession): number => places.get(sessionKey(session)) ?? -1;
      const sessions = await this.hub.call('liveSessions', this.scope, signal);
      this.sessions = sessions.sort((a, b) => placeOf(a) - placeOf(b));
      this.isKnown = true;
      this.failure = undefined;
      this.changed.fire();
      await delay(REST_BETWEEN_READS_MS);
    } catch (error) {
      await this.fail(error);
      this.areQuestionsStale = this.isRelayStale = true;
      void this.refresh();
    }
  }

  /** Returns when it is time to try again. */
  private async fail(error: unknown): Promise<void> {
    if (this.ending.signal.aborted) return;
    if (!this.failure) this.log(`Cannot follow the agents: ${messageOf(error)}`);
    this.failure = failureOf(error);
    this.changed.fire();
    await delay(RETRY_AFTER_MS);
  }
}
