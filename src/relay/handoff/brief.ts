import type { MemoryRecord, SessionSummary } from '../../core/records';
import { recallBlock } from '../../core/text/recallBlock';
import { sanitize } from '../../core/text/sanitize';
import { age, oneLine } from '../../core/text/text';

/** What memory holds of the session that is handed off. */
export interface Account {
  readonly summary: SessionSummary;
  /** Its first real prompt in full, or that of the session which it took over. */
  readonly goal: string;
  /** Its latest records, oldest first. */
  readonly turns: readonly MemoryRecord[];
}

/** How many of each, and how many characters in each. Together they stay under 10,000. */
const ROOM = {
  goal: [1, 1500],
  requests: [4, 400],
  notes: [4, 300],
  decisions: [5, 240],
  files: [1, 1200],
  fixed: [2, 200],
  steps: [4, 250],
  answer: [1, 1200],
} as const;

const DECIDES =
  /\b(?:decided?|decision|chose|opted|went with|settled on|instead of|rather than|ruled out|root cause|(?:does|did|will|wo)(?: not|n't) work)\b/i;
const CONTINUES = /^Continue the work of .{1,80}? session (\w+) \(hand-off /;

/** The prompt for the harness that takes over. The account is in a recall block, so it is not captured again. */
export function briefOf(account: Account, harnessName: string, handoff: string): string {
  const { summary, goal, turns } = account;
  const own = turns.filter(({ subagent }) => !subagent);
  const textsOf = (kind: MemoryRecord['kind']): string[] =>
    own.filter((turn) => turn.kind === kind).map(({ text }) => text);
  const lastAnswer = own.findLastIndex(({ kind }) => kind === 'answer');
  const steps = own.slice(lastAnswer + 1).filter(({ kind }) => kind === 'tool');
  const requests = textsOf('prompt').filter((text) => text !== goal && !continuedBy(text));
  const sentences = textsOf('answer').flatMap((text) => text.split(/(?<=[.!?])\s+|\n+/));
  const branch = summary.branch ? ` on the branch ${summary.branch}` : '';
  const lines = [
    ...listed('Source', [`another agent's account of its work${branch}, last active ${age(summary.time)}.`], [1, 300]),
    ...listed('Goal', [goal], ROOM.goal),
    ...listed('Asked later', requests, ROOM.requests),
    ...listed('Noted', textsOf('note'), ROOM.notes),
    ...listed('Decided', [...new Set(sentences.filter((sentence) => DECIDES.test(sentence)))], ROOM.decisions),
    ...listed('Files changed', [summary.filesChanged.join(', ')], ROOM.files),
    ...listed('Failed, then passed', summary.fixed, ROOM.fixed),
    ...listed('Its last answer', textsOf('answer'), ROOM.answer),
    ...listed(
      'Its step since',
      steps.map(({ text }) => text),
      ROOM.steps,
    ),
    ...(own.findLast(({ kind }) => kind !== 'note')?.kind === 'answer' ? [] : ['- It stopped before it had answered.']),
  ];
  const request = `Continue the work of the ${oneLine(harnessName).slice(0, 60)} session ${summary.id} (hand-off ${handoff}).`;
  return `${request}\nCheck its account against the files before you rely on it.\n${recallBlock(lines)}`;
}

/** The id of the session that a prompt of ours continues. */
export function continuedBy(prompt: string): string | undefined {
  return CONTINUES.exec(prompt)?.[1];
}

function listed(label: string, texts: readonly string[], [count, length]: readonly [number, number]): string[] {
  // Several harnesses would read in the file that an `@path` in a prompt names.
  const plain = (text: string): string => oneLine(sanitize(oneLine(text).replace(/(?<=^| )@/g, '\\@'), length));
  return texts
    .slice(-count)
    .map((text) => plain(sanitize(text, 4 * length)))
    .filter(Boolean)
    .map((text) => `- ${label}: ${text}`);
}
