import type { HubEvent } from '../core/events';
import type { MemoryRecord } from '../core/records';
import { clip, oneLine } from '../core/text';
import { recallBlock, withoutRecall } from './recallBlock';
import { labelOf } from './recordLabel';
import { rank } from './search/rank';
import type { Catalog, SessionEntry } from './store/catalog';
import type { ProjectFiles } from './store/projects';
import type { RecalledLine } from './store/recallLog';

const DIGEST = { notes: 6, sessions: 3 };
const PROMPT = { records: 3, leastCoverage: 0.2 };
const LINE_LENGTH = 220;

/** The text to give the model at this event: the digest at its first chance, and what bears on a prompt. */
export function recallFor(event: HubEvent, open: () => ProjectFiles): string | undefined {
  if (event.subagent || !event.can.includes('inject')) return undefined;
  if (event.kind !== 'session-start' && event.kind !== 'prompt') return undefined;

  const { store, recalls } = open();
  const earlier = recalls.of(event.harness, event.session);
  const retried = earlier.find((injection) => injection.event === event.id);
  if (retried) return blockOf(retried.lines);

  const wasCompacted = event.kind === 'session-start' && event.reason === 'compact';
  const hasDigest = wasCompacted || earlier.length === 0;
  const inContext = hasDigest
    ? []
    : earlier.slice(
        Math.max(
          0,
          earlier.findLastIndex((injection) => injection.hasDigest),
        ),
      );
  const { catalog } = store;
  const own = catalog.findSession(event.harness, event.session);

  const lines = hasDigest ? digest(catalog, own) : [];
  if (event.kind === 'prompt') {
    const told = new Set([...inContext.flatMap((injection) => injection.lines), ...lines].flatMap(({ ids }) => ids));
    lines.push(...bearingOn(withoutRecall(event.text), catalog, own, told));
  }
  if (hasDigest || lines.length > 0) {
    const { id, harness, session } = event;
    recalls.add({ event: id, harness, session, time: new Date(event.time).toISOString(), hasDigest, lines });
  }
  return blockOf(lines);
}

function blockOf(lines: readonly RecalledLine[]): string | undefined {
  return lines.length > 0 ? recallBlock(lines.map(({ text }) => text)) : undefined;
}

function digest(catalog: Catalog, own: SessionEntry | undefined): RecalledLine[] {
  const notes = catalog.notes.slice(-DIGEST.notes).reverse();
  const sessions = catalog.sessions
    .filter((session) => session !== own && session.id)
    .sort((a, b) => b.seconds - a.seconds);
  const turns = sessions.slice(0, DIGEST.sessions).flatMap((session) => {
    const positions = [...catalog.positionsOf(session)];
    const goal = positions.find((position) => catalog.kindAt(position) === 'prompt');
    const outcome = positions.findLast((position) => catalog.kindAt(position) === 'answer');
    return [goal, outcome].filter((position) => position !== undefined);
  });
  return [...notes, ...turns].map((position) => lineOf(catalog.recordAt(position)));
}

function bearingOn(prompt: string, catalog: Catalog, own: SessionEntry | undefined, told: Set<string>): RecalledLine[] {
  const isElsewhere = (position: number): boolean =>
    catalog.sessionAt(position) !== own && catalog.kindAt(position) !== 'tool';
  return rank(catalog, prompt, PROMPT.records, isElsewhere)
    .filter(({ coverage }) => coverage >= PROMPT.leastCoverage)
    .map(({ position }) => catalog.recordAt(position))
    .filter(({ id }) => !told.has(id))
    .map(lineOf);
}

function lineOf(record: MemoryRecord): RecalledLine {
  return { ids: [record.id], text: `- ${labelOf(record)}: ${clip(oneLine(record.text), LINE_LENGTH)}` };
}
