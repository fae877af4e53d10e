import { setTimeout as delay } from 'node:timers/promises';
import type { WorkerActivity } from '../../core/activity';
import { messageOf } from '../../core/errors';
import type { HubEvent } from '../../core/events';
import type { Log } from '../../core/log';
import { isUser, type Party } from '../../core/messages';
import type { HubPaths } from '../../core/paths';
import { isStillRunning, processStamp } from '../../core/processes/processes';
import type { WorkerSettings } from '../../core/settings/settings';
import { plural } from '../../core/text/text';
import type { WorkerMail } from '../workerMail';
import { askToCancel, clearCancellation } from './cancellation';
import { Family } from './family';
import { resultText } from './wording';
import type { Steers, Supervisor, Worker, WorkerResult, Worktree } from './worker';
import { type Page, WorkerBook } from './workerBook';

/** A supervisor's request for a worker. */
export interface Application {
  readonly id: string;
  readonly harness: string;
  /** Redacted and shortened. */
  readonly task?: string;
  readonly supervisor: Supervisor;
  /** The ids of the supervisor's ancestors. */
  readonly lineage: readonly number[];
  /** The requester's HARNESS_HUB_WORKER. */
  readonly within?: string;
}

const MOST_RESUMES = 2;
const WATCH_EVERY_MS = 1000;
const CANCEL_PATIENCE_MS = 10_000;
const STATES = { done: 'finished', failed: 'failed', 'timed-out': 'failed', cancelled: 'cancelled' } as const;

/** The hub's side of workers: who may start one, and one result for each, whatever becomes of its supervisor. */
export class Workers {
  readonly book: WorkerBook;
  private readonly watch = setInterval(() => this.reap().catch((error) => this.log(messageOf(error))), WATCH_EVERY_MS);
  /** The workers whose supervisors this hub has seen running. */
  private readonly seen = new Set<string>();
  private isClosed = false;

  constructor(
    private readonly paths: HubPaths,
    private readonly mail: WorkerMail,
    private readonly announce: (event: WorkerActivity) => void,
    private readonly log: Log,
  ) {
    this.book = new WorkerBook(paths);
  }

  admit(application: Application, requester: Party, limits: WorkerSettings): Worker {
    const { id, harness, task, supervisor } = application;
    const known = this.book.find(id);
    if (known) return known.worker;
    if (processStamp(supervisor.pid) !== supervisor.stamp) {
      throw new Error('The hub cannot see this process, so it could not watch over a worker. Is it in a sandbox?');
    }
    const above = this.workerAround(application, requester)?.worker;
    const depth = (above?.depth ?? 0) + 1;
    if (depth > limits.maxDepth) {
      throw new Error(
        `Workers may be nested ${limits.maxDepth} deep (the setting workers.maxDepth). Do this task yourself.`,
      );
    }
    const { length } = this.book.running;
    if (length >= limits.maxRunning) {
      throw new Error(
        `With ${plural(length, 'worker')} running, the limit is reached (the setting workers.maxRunning).`,
      );
    }
    const { project, cwd: folder } = requester;
    const { name, mailbox } = this.mail.reserve({ id, harness, cwd: folder, parent: requester });
    const parent = isUser(requester) ? above?.name : requester.name;
    const started = new Date().toISOString();
    const worker: Worker = { id, name, harness, project, folder, parent, depth, task, status: 'running', started };
    const page = { worker, requester, mailbox, supervisor, within: above?.id };
    this.book.add(page);
    this.tell(page, 'started', task);
    return worker;
  }

  place(id: string, worktree: Worktree): void {
    const page = this.book.find(id);
    if (page) this.book.change(page, { worker: { ...page.worker, worktree } });
  }

  /** Learns a worker's session from its first hook. */
  observe({ harness, session, subagent }: HubEvent, id: string | undefined): void {
    const page = id && !subagent ? this.book.find(id) : undefined;
    if (page?.worker.harness === harness && !page.session) this.book.change(page, { session });
  }

  /** What the worker should be resumed with, now that its run of this number has ended. */
  steersAfter(id: string, run: number, canResume: (session: string) => boolean): Steers | undefined {
    const page = this.book.find(id);
    if (page?.steers?.run === run) return page.steers;
    if (!page?.session || run > MOST_RESUMES || !canResume(page.session)) return undefined;
    const steers = { text: this.mail.takeSteers(id, run), session: page.session, run };
    if (!steers.text) return undefined;
    this.mail.reserve({ id, harness: page.worker.harness, cwd: page.worker.folder, parent: page.requester });
    this.book.change(page, { steers });
    this.tell(page, 'resumed');
    return steers;
  }

  end(id: string, result: WorkerResult): void {
    const page = this.book.find(id);
    if (page?.worker.status !== 'running') return;
    const { ending, cause, worktree } = result;
    // These come before the book, and can be done twice, so a hub that dies in between loses nothing.
    this.mail.finish(id, resultText(page.worker, result));
    for (const below of this.book.running.filter(({ within }) => within === id)) {
      askToCancel(this.paths, below.worker.id, `The worker that started it, ${page.worker.name}, has ended.`);
    }
    const worker = { ...page.worker, status: ending, cause, worktree, ended: new Date().toISOString() };
    this.book.change(page, { worker, steers: undefined });
    clearCancellation(this.paths, id);
    this.seen.delete(id);
    this.tell(page, STATES[ending], cause);
  }

  async cancel(name: string, by: Party): Promise<Worker> {
    const isNamed = ({ worker }: Page): boolean => worker.name === name || worker.id === name;
    const isInReach = (page: Page | undefined): boolean =>
      isUser(by) ||
      (page !== undefined && (page.requester.mailbox === by.mailbox || isInReach(this.book.find(page.within))));
    const page = this.book.pages.filter(isInReach).find(isNamed);
    if (!page) {
      const names = this.book.running.filter(isInReach).map(({ worker }) => worker.name);
      throw new Error(`You have no worker named "${name}". Running: ${names.join(', ') || 'none'}.`);
    }
    const isRunning = (): boolean => page.worker.status === 'running' && !this.isClosed;
    if (isRunning())
      askToCancel(this.paths, page.worker.id, `That was asked for by ${isUser(by) ? 'the user' : by.name}.`);
    for (const deadline = performance.now() + CANCEL_PATIENCE_MS; isRunning() && performance.now() < deadline; ) {
      await delay(25);
    }
    return page.worker;
  }

  /** Ends the workers whose supervisors are gone. */
  async reap(): Promise<void> {
    for (const { worker, supervisor } of this.book.running) {
      if (isStillRunning(supervisor, this.seen.has(worker.id))) {
        this.seen.add(worker.id);
        continue;
      }
      await new Family(worker.id, supervisor).kill();
      const cause = 'The process that supervised it was killed, and its output was lost.';
      if (!this.isClosed) this.end(worker.id, { ending: 'failed', cause, output: '', worktree: worker.worktree });
    }
  }

  close(): void {
    this.isClosed = true;
    clearInterval(this.watch);
  }

  /** An agent can clear the variable, but its session and its ancestors still tell. The deepest counts. */
  private workerAround({ within, lineage }: Application, requester: Party): Page | undefined {
    return this.book.running
      .filter(
        ({ worker, mailbox, supervisor }) =>
          worker.id === within || mailbox === requester.mailbox || lineage.includes(supervisor.pid),
      )
      .sort((a, b) => b.worker.depth - a.worker.depth)[0];
  }

  private tell({ worker, requester, session = '', steers }: Page, state: WorkerActivity['state'], text?: string): void {
    const { harness, cwd, project, subagent } = requester;
    this.announce({
      kind: 'worker',
      id: `${worker.id}/${state}/${steers?.run ?? 0}`,
      time: new Date().toISOString(),
      harness,
      session: requester.session,
      subagent,
      cwd,
      project,
      text,
      worker: worker.id,
      to: { name: worker.name, harness: worker.harness, session },
      state,
    });
  }
}
