import type { Project } from '../core/project';
import type { Filters, MemoryRecord, Recalled, SessionHeading, SessionSummary } from '../core/records';
import { projectPath } from './capture';
import type { Library } from './library';
import { blockOf, tokensIn } from './recall/budget';
import { excerptOf } from './search/excerpt';
import { acceptorOf } from './search/filters';
import { parseQuery } from './search/query';
import { rank, type Source } from './search/rank';
import type { Catalog, SessionEntry } from './store/catalog';
import { PERSONAL, storedProjects } from './store/projectFolders';
import { headingOf, summaryOf, turnsOf } from './summary';

export interface Search {
  /** With no words in it, the filters' newest records are listed. */
  readonly query: string;
  readonly limit: number;
  readonly filters?: Filters;
  /** Each result then names its `project`. */
  readonly allProjects?: boolean;
  /** Cuts a longer text down to the part that matches. */
  readonly excerptLength?: number;
}

export interface Page {
  readonly offset?: number;
  readonly limit: number;
}

export interface SessionDetail {
  readonly summary: SessionSummary;
  readonly turns: MemoryRecord[];
  readonly recalled: Recalled[];
}

export type FoundRecord = MemoryRecord & { readonly project?: string };

const EXPORT_PAGE = 500;

/** The calls that only read memory. */
export class Reading {
  constructor(private readonly library: Library) {}

  async search(
    project: Project,
    { query, limit, filters = {}, allProjects, excerptLength = Infinity }: Search,
    mayRead: (key: string) => boolean,
  ): Promise<FoundRecord[]> {
    const { library } = this;
    const others = allProjects
      ? storedProjects(library.paths).filter(({ key }) => key !== project.key && key !== PERSONAL && mayRead(key))
      : [];
    for (const { key } of others) await library.projects.openWhole(key);
    await library.prepare(project);

    const keys = new Map<Catalog, string>();
    const elsewhere = others.map(({ key }): Source => {
      const { catalog } = library.projects.open(key).store;
      keys.set(catalog, key);
      return { catalog, accept: () => true, standingOf: () => 'current' };
    });
    const file = filters.file === undefined ? undefined : projectPath(filters.file, project.root, project);
    const sources = [...library.sourcesNow(project), ...elsewhere].map((source) => ({
      ...source,
      accept: acceptorOf(source.catalog, { ...filters, file }),
    }));
    const parsed = parseQuery(query);
    const isListing = query.trim() === '' && Object.values(filters).some(Boolean);
    const hits = isListing ? newest(sources, limit) : rank(sources, parsed, limit).hits;
    return hits.map(({ source, record }) => ({
      ...record,
      text: record.text.length > excerptLength ? excerptOf(record.text, parsed.terms, excerptLength) : record.text,
      project: allProjects && !record.personal ? (keys.get(source.catalog) ?? project.key) : undefined,
    }));
  }

  async get(project: Project, ids: readonly string[]): Promise<MemoryRecord[]> {
    const files = await this.library.filesFor(project);
    return ids.flatMap((id) => files.map(({ store }) => store.get(id)).find(Boolean) ?? []);
  }

  async notes(project: Project): Promise<MemoryRecord[]> {
    const catalogs = (await this.library.filesFor(project)).map(({ store }) => store.catalog);
    return catalogs
      .flatMap((catalog) => catalog.notes.map((position) => catalog.recordAt(position)).reverse())
      .sort((a, b) => Number(b.pinned ?? 0) - Number(a.pinned ?? 0) || Date.parse(b.time) - Date.parse(a.time));
  }

  async sessions(
    project: Project,
    { offset = 0, limit }: Page,
  ): Promise<{ sessions: SessionHeading[]; total: number }> {
    const [{ store }] = await this.library.filesFor(project);
    const { catalog } = store;
    const all = catalog.newestSessions();
    return { sessions: all.slice(offset, offset + limit).map((entry) => headingOf(catalog, entry)), total: all.length };
  }

  async session(project: Project, id: string, { offset = 0, limit }: Page): Promise<SessionDetail> {
    const [{ store, recalls }] = await this.library.filesFor(project);
    const { catalog } = store;
    const entry = sessionHolding(catalog, id);
    const given = recalls.of(entry.harness, entry.id).map(({ time, lines }) => ({ time, text: blockOf(lines) }));
    return {
      summary: summaryOf(catalog, entry),
      turns: catalog
        .positionsOf(entry)
        .slice(offset, offset + limit)
        .map((each) => catalog.recordAt(each)),
      recalled: given.filter(({ text }) => text).map((each) => ({ ...each, tokens: tokensIn(each.text) })),
    };
  }

  /** The id of a session's first record. Without `harness`, the id of any of its records names a session as well. */
  async firstRecordOf(project: Project, of: { harness?: string; session: string }): Promise<string | undefined> {
    const [{ store }] = await this.library.filesFor(project);
    const { catalog } = store;
    const position = of.harness ? undefined : catalog.positionOf(of.session);
    const entry =
      position === undefined
        ? catalog.sessions.findLast(({ id, harness }) => id === of.session && harness === (of.harness ?? harness))
        : catalog.sessionAt(position);
    return entry?.id ? catalog.recordAt(entry.first).id : undefined;
  }

  /** A session's summary, its goal in full, and its latest turns. */
  async account(project: Project, id: string, count: number): Promise<SessionDetail & { goal: string }> {
    const [{ store }] = await this.library.filesFor(project);
    const entry = sessionHolding(store.catalog, id);
    const detail = await this.session(project, id, { offset: Math.max(0, entry.records - count), limit: count });
    return { ...detail, goal: turnsOf(store.catalog, entry).goal?.text ?? '' };
  }

  /** `after` is the last page's `next`. */
  async export(project: Pick<Project, 'key'>, after?: string): Promise<{ records: MemoryRecord[]; next?: string }> {
    const [{ store }] = await this.library.filesFor(project);
    const { catalog } = store;
    const last = after === undefined ? -1 : catalog.positionOf(after);
    if (last === undefined) throw new Error('Records were forgotten while the export ran. Run it again.');
    const records: MemoryRecord[] = [];
    let position = last + 1;
    for (; position < catalog.size && records.length < EXPORT_PAGE; position++) {
      if (catalog.isLive(position)) records.push(catalog.recordAt(position));
    }
    return { records, next: position < catalog.size ? records.at(-1)?.id : undefined };
  }
}

export function sessionHolding(catalog: Catalog, id: string): SessionEntry {
  const position = catalog.positionOf(id);
  const entry = position === undefined ? undefined : catalog.sessionAt(position);
  if (!entry?.id) throw new Error(`No session of this project has a record ${id}.`);
  return entry;
}

function newest(sources: readonly Source[], limit: number): { source: Source; record: MemoryRecord }[] {
  const found = sources.flatMap((source) => {
    const { catalog, accept } = source;
    const positions: number[] = [];
    for (let position = catalog.size - 1; position >= 0; position--) {
      if (catalog.isLive(position) && accept(position)) positions.push(position);
    }
    positions.sort((a, b) => (catalog.seconds[b] as number) - (catalog.seconds[a] as number));
    return positions.slice(0, limit).map((position) => ({ source, record: catalog.recordAt(position) }));
  });
  return found.sort((a, b) => Date.parse(b.record.time) - Date.parse(a.record.time)).slice(0, limit);
}
