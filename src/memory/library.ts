import { existsSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { HubClosing, messageOf } from '../core/errors';
import type { Log } from '../core/log';
import type { HubPaths } from '../core/paths';
import type { Project } from '../core/project';
import type { MemoryRecord } from '../core/records';
import { Branches } from './branches';
import { AnswerFiles } from './browse/answerFiles';
import type { Source } from './search/rank';
import { spooledFiles, unspool } from './spool';
import { folderOf, PERSONAL } from './store/projectFolders';
import { type ProjectFiles, Projects } from './store/projects';

/** Long work pauses after this many items, so that hooks get their turn. */
export const SLICE = 20;

/** Takes the text of some sessions of a project, or of all, out of whatever else quotes it. */
export type OnForgetting = (projectKey: string, sessions?: ReadonlySet<string>) => void;

/** The way in to the records, for every part of memory: a project's, the personal notes, and what waits in the spool. */
export class Library {
  readonly projects: Projects;
  readonly answers: AnswerFiles;
  private readonly branches = new Branches();
  private readonly stuckInSpool = new Set<string>();
  private draining: Promise<void> | undefined;

  constructor(
    readonly paths: HubPaths,
    readonly log: Log,
    readonly onForgetting: OnForgetting,
  ) {
    this.projects = new Projects(paths, log);
    this.answers = new AnswerFiles(paths);
  }

  /** False if the record is there already, or was forgotten. */
  addOnce(projectKey: string, record: MemoryRecord, inBulk = false): boolean {
    const { store, forgotten } = this.projects.open(projectKey);
    const isNew = !store.has(record.id) && !forgotten.hasId(record.id);
    if (isNew) store.commit([record], inBulk);
    return isNew;
  }

  /** The project's files and then the personal notes', once every record in them can be found. */
  async filesFor({ key }: Pick<Project, 'key'>): Promise<[ProjectFiles, ...ProjectFiles[]]> {
    await this.drainSpool();
    return Promise.all(this.keysFor(key).map((each) => this.projects.openWhole(each))) as Promise<[ProjectFiles]>;
  }

  /** What to search in a project, with no waiting: for a hook. */
  sourcesNow(project: Project): Source[] {
    const standingOf = this.branches.standingIn(project);
    const catalogs = this.keysFor(project.key).map((key) => this.projects.open(key).store.catalog);
    if (catalogs[0]) void this.branches.refresh(project, catalogs[0]);
    return catalogs.map((catalog) => ({ catalog, standingOf, accept: () => true }));
  }

  /** Waits until `sourcesNow` is whole and current. */
  async prepare(project: Project): Promise<void> {
    const [{ store }] = await this.filesFor(project);
    await this.branches.refresh(project, store.catalog);
  }

  /** `retry` also tries the files that could not be stored before. */
  drainSpool(retry = false): Promise<void> {
    if (retry) this.stuckInSpool.clear();
    this.draining ??= this.storeSpooled().finally(() => {
      this.draining = undefined;
    });
    return this.draining;
  }

  private keysFor(key: string): string[] {
    return key !== PERSONAL && existsSync(folderOf(this.paths, PERSONAL)) ? [key, PERSONAL] : [key];
  }

  private async storeSpooled(): Promise<void> {
    for (const [at, file] of spooledFiles(this.paths).entries()) {
      if (this.stuckInSpool.has(file)) continue;
      if (at % SLICE === SLICE - 1) await nextTurn();
      try {
        unspool(file, (projectKey, record) => this.addOnce(projectKey, record));
      } catch (error) {
        if (error instanceof HubClosing) return;
        if (this.stuckInSpool.size === 0) this.log(`A spooled event must wait: ${messageOf(error)}`);
        this.stuckInSpool.add(file);
      }
    }
  }
}
