import { setImmediate as nextTurn } from 'node:timers/promises';
import { HubClosing, messageOf } from '../core/errors';
import type { HubEvent, Outcome } from '../core/events';
import { shortHash } from '../core/hash';
import type { Log } from '../core/log';
import type { HubPaths } from '../core/paths';
import type { Project } from '../core/project';
import type { ImportTally, MemoryRecord } from '../core/records';
import { recordOf } from './capture';
import { readImportedLine } from './importedLine';
import { Recall } from './recall';
import { sanitize } from './sanitize';
import { rank } from './search/rank';
import { spooledFiles, unspool } from './spool';
import { type ProjectFiles, Projects } from './store/projects';
import { COUNT_BITS, exactTerm } from './store/segment';

/** Who asks, and in which project. */
export interface Visitor {
  readonly project: Project;
  readonly harness: string;
  readonly session: string;
}

const LONGEST_NOTE = 10_000;
const EXPORT_PAGE = 500;
/** Long work pauses after this many items, so that hooks get their turn. */
const SLICE = 20;

/** The memory feature: capture and recall for hooks, and the calls of the tools and commands. */
export class Memory {
  private readonly projects: Projects;
  private readonly recall = new Recall();
  private readonly stuckInSpool = new Set<string>();
  private draining: Promise<void> | undefined;

  constructor(
    private readonly paths: HubPaths,
    private readonly log: Log,
  ) {
    this.projects = new Projects(paths, log);
  }

  /** Throws when the event could not be stored. A failed recall only costs the recall. */
  handle(event: HubEvent, project: Project): Outcome {
    const record = recordOf(event, project);
    if (record) this.addOnce(project.key, record);
    try {
      return { inject: this.recall.textFor(event, () => this.projects.open(project.key)) };
    } catch (error) {
      this.log(`Recall failed: ${messageOf(error)}`);
      return {};
    }
  }

  async search(visitor: Visitor, query: string, limit: number): Promise<MemoryRecord[]> {
    const { catalog } = (await this.filesFor(visitor)).store;
    return rank(catalog, query, limit, () => true).map(({ position }) => catalog.recordAt(position));
  }

  async get(visitor: Visitor, ids: readonly string[]): Promise<MemoryRecord[]> {
    const { store } = await this.filesFor(visitor);
    return ids.flatMap((id) => store.get(id) ?? []);
  }

  async remember({ project, harness, session }: Visitor, written: string, requestId: string): Promise<MemoryRecord> {
    if (written.length > LONGEST_NOTE)
      throw new Error(`A note can hold ${LONGEST_NOTE} characters; this has ${written.length}.`);
    const text = sanitize(written, 2 * LONGEST_NOTE);
    if (!text) throw new Error('The note is empty.');
    const time = new Date().toISOString();
    const note: MemoryRecord = {
      id: shortHash(requestId),
      session,
      harness,
      kind: 'note',
      time,
      text,
      branch: project.branch,
    };
    this.addOnce(project.key, note);
    return note;
  }

  /** Returns once the text is gone from every file. */
  async forget(visitor: Visitor, ids: readonly string[]): Promise<{ forgotten: string[]; unknown: string[] }> {
    const files = await this.filesFor(visitor);
    const known = new Set(ids.filter((id) => files.store.get(id) || files.forgotten.has(id)));
    if (known.size > 0) {
      files.recalls.scrub(known);
      files.forgotten.add([...known]);
      files.store.commit([{ forget: [...known] }]);
      await this.projects.save(files);
    }
    return { forgotten: [...known], unknown: ids.filter((id) => !known.has(id)) };
  }

  async import(visitor: Visitor, lines: readonly string[]): Promise<ImportTally> {
    const tally: ImportTally = { added: 0, duplicates: 0, rejected: [] };
    await this.filesFor(visitor);
    for (const [index, line] of lines.entries()) {
      if (index % SLICE === 0) await nextTurn();
      const files = this.projects.open(visitor.project.key);
      let record: MemoryRecord;
      try {
        record = withFreeId(readImportedLine(line), files);
      } catch (error) {
        tally.rejected.push({ index, reason: messageOf(error) });
        continue;
      }
      tally[this.addOnce(files.key, record) ? 'added' : 'duplicates']++;
      if (files.store.isFull) await this.projects.save(files);
    }
    return tally;
  }

  async export(visitor: Visitor, after?: string): Promise<{ records: MemoryRecord[]; next?: string }> {
    const { catalog } = (await this.filesFor(visitor)).store;
    let position = 0;
    if (after !== undefined) {
      const found = catalog.postings(exactTerm.id(after)).find(({ postings }) => postings.length > 0);
      if (!found) throw new Error('Records were forgotten while the export ran. Run it again.');
      position = found.start + ((found.postings[0] as number) >>> COUNT_BITS) + 1;
    }
    const records: MemoryRecord[] = [];
    for (; position < catalog.size && records.length < EXPORT_PAGE; position++) {
      if (catalog.isLive(position)) records.push(catalog.recordAt(position));
    }
    return { records, next: position < catalog.size ? records.at(-1)?.id : undefined };
  }

  upkeep(): void {
    this.stuckInSpool.clear();
    void this.drainSpool();
    this.projects.upkeep();
  }

  async tidy(): Promise<void> {
    await this.drainSpool();
    await this.projects.saveAll();
  }

  close(): Promise<void> {
    return this.projects.close();
  }

  private async filesFor({ project }: Visitor): Promise<ProjectFiles> {
    await this.drainSpool();
    return this.projects.openWhole(project.key);
  }

  private addOnce(projectKey: string, record: MemoryRecord): boolean {
    const { store, forgotten } = this.projects.open(projectKey);
    const isNew = !store.get(record.id) && !forgotten.has(record.id);
    if (isNew) store.commit([record]);
    return isNew;
  }

  private drainSpool(): Promise<void> {
    this.draining ??= this.storeSpooled().finally(() => {
      this.draining = undefined;
    });
    return this.draining;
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

/** Two files may each number their records from 1. A record whose id is taken by another gets one of its own. */
function withFreeId({ record, contentId }: ReturnType<typeof readImportedLine>, { store }: ProjectFiles): MemoryRecord {
  const holder = store.get(record.id);
  const isAnother = holder && (holder.text !== record.text || holder.session !== record.session);
  return isAnother ? { ...record, id: contentId } : record;
}
