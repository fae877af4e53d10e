import { existsSync } from 'node:fs';
import { HubClosing, messageOf } from '../core/errors';
import type { Log } from '../core/log';
import { startPace } from '../core/pace';
import type { HubPaths } from '../core/paths';
import type { Project } from '../core/project';
import type { MemoryRecord } from '../core/records';
import { Branches } from './branches';
import { AnswerFiles } from './browse/answerFiles';
import type { Source } from './search/rank';
import { spooledFiles, unspool } from './spool';
import { folderOf, PERSONAL } from './store/projectFolders';
import { type ProjectFiles, Projects } from './store/projects';

/** Takes the text of some sessions of a project, or of all, out of whatever else quotes it. */
export type OnForgetting = (projectKey: string, sessions?: ReadonlySet<string>) => void;

/** The way in to the records, for every part of memory: a project's, the personal notes, and what waits in the spool. */
export class Library {
  readonly projects: Projects;
  readonly answers: AnswerFiles;
  private readonly branches = new Branches();
  private readonly stuckInSpool = new Set<string>();
  private readonly personalFolder: string;
  private draining: Promise<void> | undefined;

  constructor(
    readonly paths: HubPaths,
    readonly log: Log,
    readonly onForgetting: OnForgetting,
  ) {
    this.projects = new Projects(paths, log);
    this.answers = new AnswerFiles(paths);
    this.personalFolder = folderOf(paths, PERSONAL);
  }

  /** False if the record is there already, or was forgotten. */
  addOnce(projectKey: string, record: MemoryRecord): boolean {
    const { store, forgotten } = this.projects.open(projectKey);
    const isNew = !store.has(record.id) && !forgotten.hasId(record.id);
    if (isNew) store.commit([record]);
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

  /** Undefined unless `sourcesNow` lacks records until an index has been rebuilt. */
  rebuilding({ key }: Project): Promise<unknown> | undefined {
    const rebuilds = this.keysFor(key).flatMap((each) => this.projects.rebuilding(each) ?? []);
    return rebuilds.length > 0 ? Promise.all(rebuilds) : undefined;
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
    return key !== PERSONAL && existsSync(this.personalFolder) ? [key, PERSONAL] : [key];
  }

  private async storeSpooled(): Promise<void> {
    const pace = startPace();
    for (const file of spooledFiles(this.paths)) {
      if (this.stuckInSpool.has(file)) continue;
      await pace();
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
