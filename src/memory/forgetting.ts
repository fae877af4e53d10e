import type { Project } from '../core/project';
import type { MemoryRecord } from '../core/records';
import type { Library } from './library';
import { scrubSetAside } from './store/damaged';
import { PERSONAL } from './store/projectFolders';
import type { ProjectFiles } from './store/projects';

export interface Forgot {
  /** With whole sessions, every record of them. */
  readonly forgotten: string[];
  readonly unknown: string[];
}

/** Returns once the text is gone from every file. */
export async function forget(
  library: Library,
  project: Project,
  ids: readonly string[],
  wholeSessions: boolean,
): Promise<Forgot> {
  const forgotten = new Set<string>();
  for (const files of await library.filesFor(project)) {
    const named = ids.flatMap((id) => files.store.get(id) ?? []);
    const records = wholeSessions ? withTheirSessions(files, named) : named;
    // A hub that died half-way through this call has left the mark, and maybe the text.
    const marked = ids.filter((id) => files.forgotten.hasId(id));
    for (const id of [...records.map((record) => record.id), ...marked]) forgotten.add(id);
    if (records.length > 0) {
      scrubCopies(library, files, records);
      files.forgotten.addRecords(records, wholeSessions);
      files.store.commit([{ forget: records.map((record) => record.id) }]);
    }
    if (records.length + marked.length > 0) await library.projects.save(files);
  }
  return { forgotten: [...forgotten], unknown: ids.filter((id) => !forgotten.has(id)) };
}

/** Personal notes stay. */
export async function forgetProject(library: Library, project: Project): Promise<void> {
  const { key } = project;
  await library.drainSpool();
  // Without its index, a database's sessions would get no mark.
  await library.rebuilding(project);
  const {
    store: { catalog },
    forgotten,
  } = library.projects.open(key);
  const loose = catalog.sessions.flatMap((session) => (session.id ? [] : catalog.positionsOf(session)));
  forgotten.addAllSoFar(
    catalog.sessions.flatMap(({ harness, id }) => (id ? { harness, session: id } : [])),
    loose.map((position) => catalog.recordAt(position)),
  );
  library.onForgetting(key);
  await library.projects.erase(key, { keepMarks: true });
  library.answers.clear();
}

/** Takes records' text out of the places that quote it. */
export function scrubCopies(library: Library, files: ProjectFiles, records: readonly MemoryRecord[]): void {
  const { catalog } = files.store;
  // A digest's line on a session also names its files, so it goes with any record of that session.
  const sessions = new Set(
    records.flatMap(({ harness, session, kind }) => (kind === 'tool' && catalog.findSession(harness, session)) || []),
  );
  const ids = new Set([
    ...records.map(({ id }) => id),
    ...[...sessions].map(({ first }) => catalog.recordAt(first).id),
  ]);
  const logs = files.key === PERSONAL ? library.projects.everyRecallLog() : [files.recalls];
  for (const log of logs) log.scrub(ids);
  scrubSetAside(files.folder, records);
  library.onForgetting(files.key, new Set(records.map(({ session }) => session)));
  library.answers.clear();
}

function withTheirSessions({ store: { catalog } }: ProjectFiles, records: readonly MemoryRecord[]): MemoryRecord[] {
  const sessions = new Set(
    records.flatMap(({ harness, session }) => (session && catalog.findSession(harness, session)) || []),
  );
  const positions = [...sessions].flatMap((session) => catalog.positionsOf(session));
  return [...records.filter(({ session }) => !session), ...positions.map((position) => catalog.recordAt(position))];
}
