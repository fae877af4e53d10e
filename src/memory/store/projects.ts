import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { HubClosing, messageOf } from '../../core/errors';
import { namesIn } from '../../core/files/privateFiles';
import type { Log } from '../../core/log';
import type { HubPaths } from '../../core/paths';
import { clearProblem, reportProblem } from '../../core/problems';
import { Archivist } from './archivist';
import { setAside } from './damaged';
import { FORGOTTEN_FILE, Forgotten } from './forgotten';
import { folderOf, prepareFolder } from './projectFolders';
import { ProjectStore, type SetAside } from './projectStore';
import { RecallLog } from './recallLog';

/** All that is kept for one project. */
export interface ProjectFiles {
  readonly key: string;
  readonly folder: string;
  readonly store: ProjectStore;
  readonly forgotten: Forgotten;
  readonly recalls: RecallLog;
}

type OpenProject = ProjectFiles & { usedAt: number; failedAt: number; saving?: Promise<void> };

/** A snapshot writes a whole database, so a short pause earns one only when much is new. */
const SHORT_PAUSE = { ms: 30_000, unsaved: 500 };
const IMPORT_PAUSE_MS = 3000;
const CLOSE_AFTER_MS = 10 * 60_000;
const RETRY_FAILED_SNAPSHOT_AFTER_MS = 60_000;

/** Opens each project's files on demand, saves them when they are idle, and closes them again. */
export class Projects {
  private readonly opened = new Map<string, OpenProject>();
  private readonly archivist = new Archivist();
  private isClosed = false;

  constructor(
    private readonly paths: HubPaths,
    private readonly log: Log,
  ) {}

  open(key: string): ProjectFiles {
    return this.use(key);
  }

  /** Rebuilds the indexes that a project lacks. Undefined where there is nothing to wait for. It never rejects. */
  rebuilding(key: string): Promise<void> | undefined {
    const project = this.use(key);
    return project.store.lacksIndex ? this.saveUnlessFailing(project) : undefined;
  }

  /** Waits until every record can be found, which takes a while only when an index must be rebuilt. */
  async openWhole(key: string): Promise<ProjectFiles> {
    const project = this.open(key);
    if (!project.store.isFullyIndexed) await this.save(project);
    return this.open(key);
  }

  /** Takes a snapshot. A failure is also reported, since often nobody is waiting. */
  async save({ key, store }: ProjectFiles): Promise<void> {
    const subject = `store ${key}`;
    try {
      await store.snapshot();
      clearProblem(this.paths, subject);
    } catch (error) {
      if (error instanceof HubClosing) throw error;
      const message = `The memory of ${key} could not be saved, and stays in its journal: ${messageOf(error)}`;
      this.log(message);
      reportProblem(this.paths, { subject, message });
      throw error;
    }
  }

  upkeep(): void {
    const now = performance.now();
    for (const project of this.opened.values()) {
      const { store } = project;
      const idle = now - project.usedAt;
      const worthSaving = idle > CLOSE_AFTER_MS ? 1 : idle > SHORT_PAUSE.ms ? SHORT_PAUSE.unsaved : Infinity;
      const wasAbandonedMidImport = !store.isFullyIndexed && idle > IMPORT_PAUSE_MS;
      if (store.isBusy) continue;
      if (store.isFull || store.needsRepair || wasAbandonedMidImport || store.unsaved >= worthSaving) {
        void this.saveUnlessFailing(project);
      } else if (idle > CLOSE_AFTER_MS) {
        this.opened.delete(project.key);
        store.close();
      }
    }
  }

  openRecallLogs(): RecallLog[] {
    return [...this.opened.values()].map(({ recalls }) => recalls);
  }

  /** Any of them may quote a personal note. */
  everyRecallLog(): RecallLog[] {
    const folders = namesIn(this.paths.store).map((name) => join(this.paths.store, name));
    const open = new Map([...this.opened.values()].map(({ folder, recalls }) => [folder, recalls]));
    return folders.map((folder) => open.get(folder) ?? new RecallLog(folder));
  }

  /** Deletes a project's files, but for the marks of what was forgotten if those are to be kept. */
  async erase(key: string, { keepMarks }: { keepMarks: boolean }): Promise<void> {
    const { folder, store } = this.open(key);
    await store.settle();
    store.close();
    this.opened.delete(key);
    const doomed = keepMarks ? namesIn(folder).filter((name) => name !== FORGOTTEN_FILE) : ['.'];
    for (const name of doomed) rmSync(join(folder, name), { recursive: true, force: true });
  }

  async saveAll(): Promise<void> {
    await Promise.allSettled([...this.opened.values()].map((project) => this.save(project)));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.archivist.stop();
    await Promise.allSettled([...this.opened.values()].map(({ store }) => store.settle().then(() => store.close())));
  }

  private use(key: string): OpenProject {
    if (this.isClosed) throw new HubClosing();
    const project = this.opened.get(key) ?? this.load(key);
    project.usedAt = performance.now();
    return project;
  }

  private saveUnlessFailing(project: OpenProject): Promise<void> | undefined {
    if (performance.now() - project.failedAt < RETRY_FAILED_SNAPSHOT_AFTER_MS) return undefined;
    project.saving ??= this.save(project)
      .catch(() => {
        project.failedAt = performance.now();
      })
      .finally(() => {
        project.saving = undefined;
      });
    return project.saving;
  }

  private load(key: string): OpenProject {
    const folder = folderOf(this.paths, key);
    const putAside: SetAside = (file, what) => setAside(this.paths, this.log, file, what);
    try {
      prepareFolder(folder, key, putAside);
      const [forgotten, recalls] = [new Forgotten(folder), new RecallLog(folder)];
      const store = new ProjectStore(folder, this.archivist, putAside);
      const project = { key, folder, store, forgotten, recalls, usedAt: 0, failedAt: -Infinity };
      this.opened.set(key, project);
      clearProblem(this.paths, `store ${key}`);
      return project;
    } catch (error) {
      const message = `The memory of ${key} cannot be opened: ${messageOf(error)}`;
      reportProblem(this.paths, { subject: `store ${key}`, message });
      throw new Error(message);
    }
  }
}
