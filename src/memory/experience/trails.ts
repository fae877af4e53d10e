import type { Pace } from '../../core/pace';
import type { Catalog, SessionEntry } from '../store/catalog';
import { TRAIT } from '../store/traits';
import { groupBy } from './pattern';
import { type Step, stepsOf, type Trail } from './steps';

/** These bound the work, whatever the size of the project. The newest are read. */
const MOST = { sessions: 500, records: 20_000, recordsOfASession: 300, stepsOfASession: 300 };

/** Reads what a project's sessions did, and reads again only those that have changed. */
export class Trails {
  private known = new Map<string, Trail>();

  /** A catalog is valid for one turn of the event loop, so this asks for it after each pause. */
  constructor(private readonly catalogNow: () => Catalog) {}

  /** Newest first. */
  async recent(pace: Pace): Promise<Trail[]> {
    const sessions = this.catalogNow().newestSessions().slice(0, MOST.sessions);
    const found = new Map<string, Trail>();
    let records = 0;
    for (const { harness, id } of sessions) {
      const catalog = this.catalogNow();
      const entry = catalog.findSession(harness, id);
      if (!entry) continue;
      records += Math.min(deedsOf(catalog, entry).length, MOST.recordsOfASession);
      if (records > MOST.records) break;
      const version = `${entry.records} ${catalog.recordAt(entry.last).id}`;
      found.set(version, this.known.get(version) ?? (await trailOf(catalog, entry, pace)));
      await pace();
    }
    this.known = found;
    return [...found.values()];
  }
}

export async function trailOf(catalog: Catalog, entry: SessionEntry, pace: Pace): Promise<Trail> {
  const { id } = catalog.recordAt(entry.first);
  const time = new Date(entry.seconds * 1000).toISOString();
  const records = deedsOf(catalog, entry)
    .slice(-MOST.recordsOfASession)
    .map((position) => catalog.recordAt(position));
  const steps: Step[] = [];
  // Subagents work side by side, and each has an order of its own.
  for (const record of [...groupBy(records, ({ subagent }) => subagent).values()].flat()) {
    steps.push(...stepsOf(record));
    await pace();
  }
  return { id, time, steps: steps.slice(-MOST.stepsOfASession) };
}

function deedsOf(catalog: Catalog, entry: SessionEntry): number[] {
  return catalog.positionsOf(entry).filter((position) => catalog.has(position, TRAIT.runs | TRAIT.writes));
}
