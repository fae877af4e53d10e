import type { MemoryRecord, SessionHeading, SessionSummary } from '../core/records';
import { requestIn } from '../core/text/request';
import { clip, oneLine } from '../core/text/text';
import type { Catalog, SessionEntry } from './store/catalog';
import { TRAIT } from './store/traits';

const LONGEST = { goal: 300, outcome: 600, command: 200 };
/** Of a very long session, only this many of the latest edits and commands are read. */
const MOST_READ = 300;
/** In terms. "Hi" and "continue" are no goal, and "Done." is no outcome. */
const LEAST_SUBSTANCE = 2;

export function headingOf(catalog: Catalog, entry: SessionEntry): SessionHeading {
  const first = catalog.recordAt(entry.first);
  const goal = turnsOf(catalog, entry).goal;
  return {
    id: first.id,
    harness: entry.harness,
    session: entry.id,
    branch: catalog.branchAt(entry.last) || undefined,
    cwd: first.cwd ?? goal?.cwd,
    time: new Date(entry.seconds * 1000).toISOString(),
    records: entry.records,
    goal: clip(oneLine(goal?.text ?? ''), LONGEST.goal),
  };
}

export function summaryOf(catalog: Catalog, entry: SessionEntry): SessionSummary {
  const positions = catalog.positionsOf(entry);
  const latest = (wanted: number[]): MemoryRecord[] =>
    wanted.slice(-MOST_READ).map((position) => catalog.recordAt(position));
  const edits = positions.filter(
    (position) => catalog.has(position, TRAIT.writes) && !catalog.has(position, TRAIT.failed),
  );
  const commands = positions.filter((position) => catalog.has(position, TRAIT.runs));
  const firstFailure = commands.findIndex((position) => catalog.has(position, TRAIT.failed));
  return {
    ...headingOf(catalog, entry),
    filesChanged: [...new Set(latest(edits).flatMap(({ tool }) => tool?.files ?? []))],
    fixed: fixedAmong(firstFailure < 0 ? [] : latest(commands.slice(firstFailure))),
    outcome: clip(oneLine(turnsOf(catalog, entry).outcome?.text ?? ''), LONGEST.outcome),
  };
}

/** The session's first real prompt and its last real answer. A subagent's do not count. */
export function turnsOf(catalog: Catalog, entry: SessionEntry): { goal?: MemoryRecord; outcome?: MemoryRecord } {
  const positions = catalog.positionsOf(entry);
  const best = (kind: 'prompt' | 'answer', ordered: number[]): MemoryRecord | undefined => {
    const turns = ordered.filter((position) => catalog.kindAt(position) === kind);
    const weighty = turns.filter((position) => (catalog.length[position] as number) >= LEAST_SUBSTANCE);
    const position = [...weighty, ...turns].find((each) => !catalog.recordAt(each).subagent);
    return position === undefined ? undefined : catalog.recordAt(position);
  };
  const goal = best('prompt', positions);
  return { goal: goal && { ...goal, text: requestIn(goal.text) }, outcome: best('answer', positions.toReversed()) };
}

function fixedAmong(runs: readonly MemoryRecord[]): string[] {
  const [failed, fixed] = [new Set<string>(), new Set<string>()];
  for (const { tool } of runs) {
    const command = clip(oneLine(tool?.command ?? ''), LONGEST.command);
    if (tool?.outcome === 'ok' && failed.has(command)) fixed.add(command);
    if (tool?.outcome !== 'failed') continue;
    failed.add(command);
    fixed.delete(command);
  }
  return [...fixed];
}
