import { constants, copyFileSync, existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { HubClosing, messageOf } from '../../core/errors';
import { shortHash } from '../../core/hash';
import type { Log } from '../../core/log';
import type { HubPaths } from '../../core/paths';
import { makePrivateFolder, writePrivateFile } from '../../core/privateFiles';
import { clearProblem, reportProblem } from '../../core/problems';
import { Archivist } from './archivist';
import { Forgotten } from './forgotten';
import { refuseNewerFormat, STORE_FORMAT } from './format';
import { ProjectStore } from './projectStore';
import { RecallLog } from './recallLog';
import { parseStoredLine } from './storedLine';

/** All that is kept for one project. */
export interface ProjectFiles {
  readonly key: string;
  readonly store: ProjectStore;
  readonly forgotten: Forgotten;
  readonly recalls: RecallLog;
}

type OpenProject = ProjectFiles & { usedAt: number; failedAt: number };

/** A snapshot writes a whole database, so a short pause earns one only when much is new. */
const SHORT_PAUSE = { ms: 30_000, unsaved: 500 };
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
    if (this.isClosed) throw new HubClosing();
    const project = this.opened.get(key) ?? this.load(key);
    project.usedAt = performance.now();
    return project;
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
      if (store.isBusy) continue;
      if (store.isFull || store.needsRepair || store.unsaved >= worthSaving) {
        if (now - project.failedAt < RETRY_FAILED_SNAPSHOT_AFTER_MS) continue;
        this.save(project).catch(() => {
          project.failedAt = performance.now();
        });
      } else if (idle > CLOSE_AFTER_MS) {
        this.opened.delete(project.key);
        void store.close();
      }
    }
  }

  async saveAll(): Promise<void> {
    await Promise.allSettled([...this.opened.values()].map((project) => this.save(project)));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.archivist.stop();
    await Promise.allSettled([...this.opened.values()].map(({ store }) => store.close()));
  }

  private load(key: string): OpenProject {
    const name = basename(key.replace(/[\\/]\.git$/, ''))
      .replace(/[^\w-]/g, '')
      .slice(0, 40);
    const folder = join(this.paths.store, `${name}-${shortHash(key)}`);
    try {
      this.describe(folder, key);
      const [forgotten, recalls] = [new Forgotten(folder), new RecallLog(folder)];
      const store = new ProjectStore(folder, this.archivist, (file, what) => this.setAside(file, what));
      const project = { key, store, forgotten, recalls, usedAt: 0, failedAt: -Infinity };
      this.opened.set(key, project);
      clearProblem(this.paths, `store ${key}`);
      return project;
    } catch (error) {
      const message = `The memory of ${key} cannot be opened: ${messageOf(error)}`;
      reportProblem(this.paths, { subject: `store ${key}`, message });
      throw new Error(message);
    }
  }

  private describe(folder: string, key: string): void {
    const file = join(folder, 'project.json');
    const description = existsSync(file) ? parseStoredLine(readFileSync(file, 'utf8')) : undefined;
    if (description && 'format' in description) {
      refuseNewerFormat(file, Number(description.format));
      return;
    }
    if (existsSync(file)) this.setAside(file, 'it is not JSON; it held no records');
    writePrivateFile(file, JSON.stringify({ format: STORE_FORMAT, key }));
  }

  private setAside(file: string, what: string): void {
    const folder = join(this.paths.store, 'damaged');
    // Named by its content, so that meeting the same damage again makes no second copy.
    const copy = join(folder, `${basename(file)}.${shortHash(readFileSync(file, 'latin1'))}.damaged`);
    if (existsSync(copy)) return;
    makePrivateFolder(folder);
    copyFileSync(file, copy, constants.COPYFILE_EXCL);
    const message = `${file} was damaged (${what}). It is set aside as ${copy}; delete that to dismiss this.`;
    this.log(message);
    reportProblem(this.paths, { subject: copy, message, file: copy });
  }
}
