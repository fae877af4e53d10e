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

const MOST_WAITING_PROMPTS = 200;

/** Decides what each session is told. Harnesses differ in which hooks can carry text, so each part takes its first chance. */
export class Recall {
  /** By session, a prompt whose own hook could not inject. */
  private readonly waitingPrompts = new Map<string, string>();

  textFor(event: HubEvent, open: () => ProjectFiles): string | undefined {
    if (event.subagent || event.kind === 'subagent-start') return undefined;
    const prompt = this.promptAt(event);
    if (!event.can.includes('inject')) return undefined;

    const { store, recalls } = open();
    const earlier = recalls.of(event.harness, event.session);
    const retried = earlier.find((injection) => injection.event === event.id);
    if (retried) return blockOf(retried.lines);

    const hasDigest = earlier.length === 0 || (event.kind === 'session-start' && event.reason === 'compact');
    if (!hasDigest && !prompt) return undefined;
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
    if (prompt) {
      const told = new Set([...inContext.flatMap((injection) => injection.lines), ...lines].flatMap(({ ids }) => ids));
      lines.push(...bearingOn(withoutRecall(prompt), catalog, own, told));
    }
    if (hasDigest || lines.length > 0) {
      const { id, harness, session } = event;
      recalls.add({ event: id, harness, session, time: new Date(event.time).toISOString(), hasDigest, lines });
    }
    return blockOf(lines);
  }

  /** The prompt that has not had its recall yet. It waits for a later event if this one cannot inject. */
  private promptAt(event: HubEvent): string | undefined {
    const key = `${event.harness}\0${event.session}`;
    const prompt = event.kind === 'prompt' ? event.text.slice(0, 4000) : this.waitingPrompts.get(key);
    this.waitingPrompts.delete(key);
    if (prompt && !event.can.includes('inject')) {
      if (this.waitingPrompts.size >= MOST_WAITING_PROMPTS) this.waitingPrompts.clear();
      this.waitingPrompts.set(key, prompt);
    }
    return prompt;
  }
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
