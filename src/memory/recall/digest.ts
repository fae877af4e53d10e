import type { MemoryRecord } from '../../core/records';
import { clip, oneLine } from '../../core/text/text';
import { labelOf } from '../recordLabel';
import type { Source } from '../search/rank';
import { Wording } from '../search/wording';
import type { SessionEntry } from '../store/catalog';
import type { RecalledLine } from '../store/recallLog';
import { TRAIT } from '../store/traits';
import { summaryOf, turnsOf } from '../summary';
import { fitting, lengthFor } from './budget';

const MOST = { notes: 12, sessions: 3, files: 4, ownFiles: 12 };
const TOKENS = { note: 60, goal: 28, outcome: 45, ownGoal: 70, files: 25, ownFiles: 70 };
/** Notes may take this much of a digest before recent sessions have had their turn. */
const NOTES_SHARE = 0.6;

/** What a session should know from its start. A reminder, after a compaction, begins with its `own` goal and files. */
export function digestOf(
  sources: readonly Source[],
  own: SessionEntry | undefined,
  isReminder: boolean,
  tokens: number,
): RecalledLine[] {
  const [project] = sources as [Source];
  const reminder = isReminder && own ? [reminderOf(project, own)] : [];
  const notes = notesOf(sources).map((note) => ({
    ids: [note.id],
    text: `- ${labelOf(note)}: ${shortened(note.text, TOKENS.note)}`,
  }));
  const leading = fitting([...reminder, ...notes], reminder.length > 0 ? tokens : tokens * NOTES_SHARE);
  const sessions = recentSessions(project, own).flatMap((session) => sessionLineOf(project, session));
  return fitting([...leading, ...sessions, ...notes.filter((note) => !leading.includes(note))], tokens);
}

/** Pinned first, then newest first, less those that a newer one repeats or replaces. */
function notesOf(sources: readonly Source[]): MemoryRecord[] {
  const all = sources.flatMap(({ catalog, standingOf }) =>
    catalog.notes.map((position) => ({
      catalog,
      position,
      order: catalog.has(position, TRAIT.pinned) ? 0 : standingOf(catalog.branchAt(position)) === 'unmerged' ? 2 : 1,
      seconds: catalog.seconds[position] as number,
    })),
  );
  all.sort((a, b) => a.order - b.order || b.seconds - a.seconds || b.position - a.position);
  const notes = all.slice(0, MOST.notes).map(({ catalog, position }) => catalog.recordAt(position));
  const wordings = notes.map((note) => new Wording(note));
  return notes.filter(({ pinned, time }, at) => {
    const wording = wordings[at] as Wording;
    const isOutdatedBy = (other: Wording, place: number): boolean =>
      (notes[place] as MemoryRecord).time >= time && (other.isNearly(wording) || other.overrules(wording));
    return pinned || !wordings.slice(0, at).some(isOutdatedBy);
  });
}

function recentSessions({ catalog, standingOf }: Source, own: SessionEntry | undefined): SessionEntry[] {
  const isUnmerged = (session: SessionEntry): number =>
    Number(standingOf(catalog.branchAt(session.last)) === 'unmerged');
  return catalog
    .newestSessions()
    .filter((session) => session !== own && session.lastTurn >= 0)
    .slice(0, 3 * MOST.sessions)
    .sort((a, b) => isUnmerged(a) - isUnmerged(b))
    .slice(0, MOST.sessions);
}

function sessionLineOf({ catalog }: Source, session: SessionEntry): RecalledLine {
  const summary = summaryOf(catalog, session);
  const facts = [
    shortened(summary.goal, TOKENS.goal),
    summary.outcome && `→ ${shortened(summary.outcome, TOKENS.outcome)}`,
    summary.filesChanged.length > 0 &&
      `(changed ${shortened(summary.filesChanged.slice(-MOST.files).join(', '), TOKENS.files)})`,
  ];
  const text = `- ${labelOf({ ...summary, kind: 'session' })}: ${facts.filter(Boolean).join(' ')}`;
  return { ids: idsOf(turnsOf(catalog, session), summary.id), text };
}

function reminderOf({ catalog }: Source, own: SessionEntry): RecalledLine {
  const { id, goal, filesChanged } = summaryOf(catalog, own);
  const files = shortened(filesChanged.slice(-MOST.ownFiles).join(', '), TOKENS.ownFiles);
  const text = `- [${id}] this session's goal: ${shortened(goal, TOKENS.ownGoal)}${files && ` (changed so far: ${files})`}`;
  return { ids: idsOf(turnsOf(catalog, own), id), text };
}

function idsOf(turns: ReturnType<typeof turnsOf>, first: string): string[] {
  return [first, ...Object.values(turns).flatMap((turn) => turn?.id ?? [])];
}

function shortened(text: string, tokens: number): string {
  return clip(oneLine(text), lengthFor(text, tokens));
}
