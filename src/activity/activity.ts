import { join } from 'node:path';
import { type ActivityEvent, isAmong, withoutText } from '../core/activity';
import { messageOf } from '../core/errors';
import { EventFile } from '../core/files/eventFile';
import type { Log } from '../core/log';
import type { HubPaths } from '../core/paths';
import { LiveSessions } from './liveSessions';
import { SessionStore } from './sessionStore';

/** The last event that a follower got, or only the time from which it wants them. */
export type Cursor = Pick<ActivityEvent, 'time'> & { readonly id?: string };

const KEPT_EVENTS = 10_000;
const FILE_BYTES = 4 << 20;
const SAVE_WITHIN_MS = 1000;

/** The stream of events, and the sessions that follow from it. On disk it holds no text, so forgetting need not. */
export class Activity {
  readonly sessions: LiveSessions;
  private readonly sessionStore: SessionStore;
  private readonly file: EventFile<ActivityEvent>;
  private readonly followers = new Set<(event: ActivityEvent) => void>();
  /** The ids of the events in the stream, by which a retried hook is known. */
  private ids = new Set<string>();
  private loaded: ActivityEvent[] | undefined;
  private unsaved: ActivityEvent[] = [];
  private saving: NodeJS.Timeout | undefined;

  constructor(
    paths: HubPaths,
    private readonly log: Log,
  ) {
    this.file = new EventFile(join(paths.state, 'activity.jsonl'), FILE_BYTES);
    this.sessionStore = new SessionStore(join(paths.state, 'sessions.jsonl'), log);
    this.sessions = new LiveSessions(this.sessionStore, (event) => this.add(event));
  }

  /** Oldest first. */
  get events(): readonly ActivityEvent[] {
    return this.stream;
  }

  add(event: ActivityEvent): void {
    const events = this.stream;
    if (this.ids.has(event.id)) return;
    events.push(event);
    this.ids.add(event.id);
    if (events.length > 1.1 * KEPT_EVENTS) this.keep(events.slice(-KEPT_EVENTS));
    this.sessions.take(event);
    this.unsaved.push(withoutText(event));
    this.saving ??= setTimeout(() => this.save(), SAVE_WITHIN_MS);
    for (const follower of this.followers) follower(event);
  }

  /** Gives the events since the cursor, and then each new one until the signal. */
  follow(cursor: Cursor, onEvent: (event: ActivityEvent) => void, signal: AbortSignal): void {
    const events = this.stream;
    const last = events.findLastIndex(({ id }) => id === cursor.id);
    const missed = last >= 0 ? events.slice(last + 1) : events.filter(({ time }) => time > cursor.time);
    for (const event of missed) onEvent(event);
    this.followers.add(onEvent);
    signal.addEventListener('abort', () => this.followers.delete(onEvent));
  }

  forgetText(project: string, sessions?: ReadonlySet<string>): void {
    const events = this.loaded ?? [];
    for (const [at, event] of events.entries()) if (isAmong(event, project, sessions)) events[at] = withoutText(event);
  }

  save(): void {
    clearTimeout(this.saving);
    const events = this.unsaved;
    [this.saving, this.unsaved] = [undefined, []];
    this.attempt('saved', () => events.length > 0 && this.file.append(events));
    this.sessionStore.save();
  }

  private get stream(): ActivityEvent[] {
    return this.loaded ?? this.keep(this.attempt('read', () => this.file.latest(KEPT_EVENTS)) ?? []);
  }

  private keep(events: ActivityEvent[]): ActivityEvent[] {
    this.ids = new Set(events.map(({ id }) => id));
    this.loaded = events;
    return events;
  }

  /** The stream goes on without its file. */
  private attempt<T>(done: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.log(`The activity could not be ${done}: ${messageOf(error)}`);
      return undefined;
    }
  }
}
