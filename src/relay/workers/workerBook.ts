import { join } from 'node:path';
import { readState, STATE_FORMAT } from '../../core/files/ownFormat';
import { writePrivateFile } from '../../core/files/privateFiles';
import { hasTexts } from '../../core/files/storedLine';
import type { Party } from '../../core/messages';
import type { HubPaths } from '../../core/paths';
import type { Steers, Supervisor, Worker } from './worker';

/** All that the hub keeps of a worker. Its environment is never among it. */
export interface Page {
  worker: Worker;
  readonly requester: Party;
  readonly mailbox: string;
  readonly supervisor: Supervisor;
  /** The id of the worker from within which it was started. */
  readonly within?: string;
  /** The harness's own id for its session, once a hook has given that. */
  session?: string;
  /** The last that were taken from its mailbox, in case the supervisor must ask again. */
  steers?: Steers & { readonly run: number };
}

const ENDED_KEPT = 50;

/** The workers, in one file that outlasts the hub. */
export class WorkerBook {
  private readonly file: string;
  private loaded: Page[] | undefined;

  constructor(paths: HubPaths) {
    this.file = join(paths.state, 'workers.json');
  }

  /** Newest first. */
  get pages(): readonly Page[] {
    this.loaded ??= [readState<{ pages: Page[] }>(this.file)?.pages ?? []]
      .flat()
      .filter((page) => hasTexts(page?.worker, 'id', 'status'));
    return this.loaded;
  }

  get running(): Page[] {
    return this.pages.filter(({ worker }) => worker.status === 'running');
  }

  find(id: string | undefined): Page | undefined {
    return this.pages.find(({ worker }) => worker.id === id);
  }

  add(page: Page): void {
    let ended = 0;
    this.loaded = [page, ...this.pages].filter(({ worker }) => worker.status === 'running' || ended++ < ENDED_KEPT);
    this.save();
  }

  change(page: Page, changes: Partial<Page>): void {
    Object.assign(page, changes);
    this.save();
  }

  /** A task or a cause may quote anything that its project remembered. */
  forgetText(project: string): void {
    const pages = this.pages.filter(({ worker }) => worker.project === project);
    for (const page of pages) {
      page.worker = { ...page.worker, task: undefined, cause: undefined };
      page.steers = undefined;
    }
    if (pages.length > 0) this.save();
  }

  private save(): void {
    writePrivateFile(this.file, JSON.stringify({ format: STATE_FORMAT, pages: this.pages }));
  }
}
