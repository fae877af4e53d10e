import { messageOf } from '../core/errors';
import { KeyedLog } from '../core/files/keyedLog';
import { hasTexts } from '../core/files/storedLine';
import type { Log } from '../core/log';
import type { Tracked } from './trackedSession';

type Key = Pick<Tracked, 'harness' | 'session'>;

const MOST_SESSIONS = 500;

/** The sessions, in memory and in a file. They go on without the file. */
export class SessionStore {
  /** The one that was heard from longest ago comes first. */
  private readonly tracked = new Map<string, Tracked>();
  /** By mailbox. Undefined removes it. */
  private readonly unsaved = new Map<string, Tracked | undefined>();
  private readonly file: KeyedLog<Tracked>;

  constructor(
    path: string,
    private readonly log: Log,
  ) {
    this.file = new KeyedLog(path, isWhole);
    const saved = [...this.file.entries.values()].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
    for (const tracked of saved) this.tracked.set(keyOf(tracked), tracked);
  }

  get(key: Key): Tracked | undefined {
    return this.tracked.get(keyOf(key));
  }

  /** Newest first. */
  all(): Tracked[] {
    return [...this.tracked.values()].reverse();
  }

  /** `now` is for what a killed hub must not lose. The rest waits for the next `save`. */
  put(tracked: Tracked, now: boolean): void {
    this.tracked.delete(keyOf(tracked));
    this.tracked.set(keyOf(tracked), tracked);
    this.unsaved.set(tracked.mailbox, tracked);
    if (this.tracked.size > MOST_SESSIONS) this.dropOne();
    if (now) this.save();
  }

  rename(tracked: Tracked, session: string): void {
    this.tracked.delete(keyOf(tracked));
    this.put(Object.assign(tracked, { session }), true);
  }

  save(): void {
    const changes = [...this.unsaved].map(([key, set]) => ({ key, set }));
    this.unsaved.clear();
    try {
      this.file.write(changes);
    } catch (error) {
      this.log(`The sessions could not be saved: ${messageOf(error)}`);
    }
  }

  private dropOne(): void {
    const all = [...this.tracked.values()];
    const oldest = all.find(({ status, worker }) => status === 'done' && !worker?.isRunning) ?? all[0];
    if (!oldest) return;
    this.tracked.delete(keyOf(oldest));
    this.unsaved.set(oldest.mailbox, undefined);
  }
}

function isWhole(tracked: Partial<Tracked>): boolean {
  const lists = [tracked.subagents, tracked.approvals, tracked.process ? tracked.process.pids : []];
  return (
    hasTexts(tracked, 'name', 'mailbox', 'harness', 'session', 'cwd', 'project', 'time') && lists.every(Array.isArray)
  );
}

function keyOf({ harness, session }: Key): string {
  return `${harness}\0${session}`;
}
