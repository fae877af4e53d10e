import type { ActivityEvent, LiveSession } from '../core/activity';
import type { HubEvent } from '../core/events';
import { shortHash } from '../core/hash';
import { lineageOf } from '../core/processes/lineage';
import type { Member, Roster } from '../core/roster';
import { isGone, narrowed } from './harnessProcess';
import { nameFor } from './names';
import type { SessionStore } from './sessionStore';
import { advance, membersOf, shown, type Tracked } from './trackedSession';

type Origin = Pick<HubEvent, 'harness' | 'session' | 'subagent'>;
type Newcomer = Pick<Tracked, 'harness' | 'session' | 'cwd' | 'project'>;

const SWEEP_EVERY_MS = 200;
/** A harness whose process is not found in so many hooks has its sessions end by silence. */
const MOST_LOOKS = 6;

/** Who is at work, under which name and with what status. The views and the relay both read it. */
export class LiveSessions implements Roster {
  private readonly looks = new WeakMap<Tracked, { count: number; hook: string }>();
  private sweptAt = -Infinity;

  /** `announce` adds an event to the stream, which brings it back to `take`. */
  constructor(
    private readonly store: SessionStore,
    private readonly announce: (event: ActivityEvent) => void,
  ) {}

  take(event: ActivityEvent): void {
    if (event.kind === 'message' || event.kind === 'handoff' || event.kind === 'worker') return;
    const known = this.store.get(event);
    // The gateway's calls are guarded too, and are no session.
    if (!known && 'rules' in event) return;
    const tracked = known ?? this.newcomer(event);
    const [{ status }, subagents] = [tracked, tracked.subagentCount];
    advance(tracked, event);
    this.store.put(tracked, !known || status !== tracked.status || subagents !== tracked.subagentCount);
  }

  /** Newest first. */
  list(now: number): LiveSession[] {
    this.sweep();
    return this.store.all().flatMap((tracked) => shown(tracked, now) ?? []);
  }

  /** Also those that have left the list. */
  known(): readonly Readonly<Tracked>[] {
    return this.store.all();
  }

  members(): Member[] {
    this.sweep();
    const now = Date.now();
    return this.store.all().flatMap((tracked) => membersOf(tracked, now));
  }

  find(origin: Origin): Member | undefined {
    const tracked = this.store.get(origin);
    return tracked && membersOf(tracked, Date.now()).find(({ party }) => party.subagent === origin.subagent);
  }

  /** For an agent that calls the relay and has no hooks, or none that we have heard. A call is a sign of life. */
  admit(newcomer: Newcomer, word?: string): Member {
    const tracked = this.store.get(newcomer) ?? this.newcomer(newcomer, word);
    tracked.time = new Date().toISOString();
    if (tracked.status === 'done') tracked.status = 'idle';
    return this.saved(tracked);
  }

  markWorking(mailbox: string): void {
    const tracked = this.store.all().find((each) => each.mailbox === mailbox);
    if (tracked) this.saved(Object.assign(tracked, { status: 'working' }));
  }

  markStopped(stop: Parameters<Roster['markStopped']>[0]): void {
    const tracked = this.store.get(stop);
    if (tracked?.status === 'working' && Date.parse(tracked.time) <= stop.time)
      this.saved(Object.assign(tracked, { status: 'idle' }));
  }

  reserve({ id, parent, ...where }: Parameters<Roster['reserve']>[0]): Member {
    const tracked = this.worker(id) ?? this.newcomer({ ...where, session: `worker-${id}` });
    const worker = { id, parent, isRunning: true, isOpen: true };
    const time = new Date().toISOString();
    return this.saved(Object.assign(tracked, { worker, time, status: 'working', process: undefined }));
  }

  /** What a worker starts inherits its id, so only the first session to show it is the worker. */
  bindWorker(id: string, origin: Origin): void {
    const tracked = this.worker(id);
    if (!tracked?.worker?.isOpen || tracked.harness !== origin.harness) return;
    tracked.worker = { ...tracked.worker, isOpen: false };
    this.store.rename(tracked, origin.session);
  }

  endWorker(id: string): void {
    const tracked = this.worker(id);
    if (!tracked?.worker) return;
    tracked.worker = { ...tracked.worker, isRunning: false, isOpen: false };
    this.saved(tracked);
    if (tracked.status !== 'done') this.end(tracked);
  }

  /** Notes what a hook's header says of its session. The reply does not wait for the search for its process. */
  observe(event: HubEvent, { parent, disable }: { parent: number; disable?: string }): void {
    const tracked = this.store.get(event);
    if (!tracked || event.kind === 'session-end') return;
    tracked.disable = disable;
    // A turn may begin in another process than the last.
    const beginsTurn = event.kind === 'session-start' || event.kind === 'prompt';
    if (!beginsTurn && tracked.process?.isCertain) return;
    const [hook = ''] = event.id.split('/');
    const last = this.looks.get(tracked);
    const count = beginsTurn ? 1 : (last?.count ?? 0) + 1;
    if (last?.hook === hook || count > MOST_LOOKS) return;
    this.looks.set(tracked, { count, hook });
    void lineageOf(parent).then((lineage) => {
      const before = tracked.process;
      tracked.process = narrowed(before, lineage);
      this.store.put(tracked, Boolean(before?.isCertain) !== Boolean(tracked.process?.isCertain));
    });
  }

  /** Ends the sessions whose harness is gone. */
  sweep(): void {
    if (performance.now() - this.sweptAt < SWEEP_EVERY_MS) return;
    this.sweptAt = performance.now();
    for (const tracked of this.store.all())
      if (tracked.status !== 'done' && tracked.process && isGone(tracked.process)) this.end(tracked);
  }

  private end({ harness, session, cwd, project }: Tracked): void {
    const time = new Date().toISOString();
    this.announce({ kind: 'session-end', id: shortHash(harness, session, time), time, harness, session, cwd, project });
  }

  private worker(id: string): Tracked | undefined {
    return this.store.all().find(({ worker }) => worker?.id === id);
  }

  private saved(tracked: Tracked): Member {
    this.store.put(tracked, true);
    return membersOf(tracked, Date.now())[0];
  }

  private newcomer({ harness, session, cwd, project }: Newcomer, word?: string): Tracked {
    const mailbox = shortHash(harness, session);
    const name = nameFor(harness, mailbox, new Set(this.store.all().map((other) => other.name)), word);
    const blank = { subagents: [], subagentCount: 0, approvals: [], time: new Date().toISOString() };
    return { name, mailbox, harness, session, cwd, project, status: 'idle', ...blank };
  }
}
