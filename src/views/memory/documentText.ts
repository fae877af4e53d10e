import type { MemoryRecord, Recalled } from '../../core/records';
import { clip, oneLine, plural } from '../../core/text/text';
import type { SessionDetail } from '../../memory/reading';
import { facts, withTilde } from '../ui/words';

const LONGEST_TURN = 20_000;

export function recordText(record: MemoryRecord, author: string): string {
  const { id, kind, pinned, personal, session, time, branch, text } = record;
  const Kind = facts(kind, personal && 'personal', pinned && 'pinned');
  return `${table({ Kind, From: author, Time: localTime(time), Branch: branch, Session: session, Id: id })}\n\n${text}\n`;
}

/** `end` holds the turns after those of the detail, and how many between them are left out. */
export function sessionText(
  { summary, turns, recalled }: SessionDetail,
  end: { readonly skipped: number; readonly turns: readonly MemoryRecord[] },
  author: string,
): string {
  const heading = table({
    Goal: summary.goal,
    Outcome: summary.outcome,
    Changed: summary.filesChanged.join(', '),
    Fixed: summary.fixed.join('; '),
    Session: facts(author, localTime(summary.time), plural(summary.records, 'record')),
    Folder: summary.cwd && withTilde(summary.cwd),
    Branch: summary.branch,
    Injected: sizeOf(recalled),
  });
  const gap = `${plural(end.skipped, 'record')} left out. \`harness-hub show ${summary.id} --turns\` prints them all.`;
  const turnText = ({ kind, subagent, time, text }: MemoryRecord): string => {
    const speaker = { prompt: 'Prompt', answer: author, tool: 'Tool', note: 'Note' }[kind];
    return section(facts(speaker, subagent && 'subagent', localTime(time)), clip(text, LONGEST_TURN));
  };
  const sections = [
    ...turns.map(turnText),
    ...(end.skipped > 0 ? [`── ${oneLine(gap)}`] : []),
    ...end.turns.map(turnText),
  ];
  return `${[heading, ...sections].join('\n\n')}\n`;
}

export function injectedText({ summary, recalled }: SessionDetail, author: string): string {
  const heading = table({
    Goal: summary.goal,
    Session: facts(author, localTime(summary.time)),
    Injected: sizeOf(recalled),
  });
  const sections = recalled.map(({ time, tokens, text }) =>
    section(facts(localTime(time), `about ${plural(tokens, 'token')}`), text),
  );
  return `${[heading, ...sections].join('\n\n')}\n`;
}

function sizeOf(recalled: readonly Recalled[]): string {
  const tokens = recalled.reduce((sum, each) => sum + each.tokens, 0);
  return recalled.length > 0
    ? `about ${plural(tokens, 'token')} in ${plural(recalled.length, 'block')}`
    : 'nothing on record';
}

/** The text is indented, so that none of it can pass for a heading, and so that the editor can fold it. */
function section(heading: string, text: string): string {
  return `── ${oneLine(heading)}\n${text.replace(/^(?=.)/gm, '   ')}`;
}

function table(rows: Record<string, string | undefined>): string {
  return Object.entries(rows)
    .flatMap(([name, value]) => (value ? `${name.padEnd(10)}${oneLine(value)}` : []))
    .join('\n');
}

let timeFormat: Intl.DateTimeFormat | undefined;

function localTime(time: string): string {
  timeFormat ??= new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return timeFormat.format(new Date(time));
}
