// What Copilot CLI and VS Code's own agent have in common. Both read one hook file, under Copilot's event names.
import type { Happening } from '../../core/events';
import { type Dialect, objectOf, type Payload, textOf } from '../dialect';
import { lastRow, timeOf } from './transcript';

/** By Claude Code's names, which both also understand. */
const COPILOT_NAMES: Readonly<Record<string, string>> = {
  SessionStart: 'sessionStart',
  UserPromptSubmit: 'userPromptSubmitted',
  PreToolUse: 'preToolUse',
  PostToolUse: 'postToolUse',
  PostToolUseFailure: 'postToolUseFailure',
  Stop: 'agentStop',
  StopFailure: 'errorOccurred',
  SubagentStart: 'subagentStart',
  SubagentStop: 'subagentStop',
  PreCompact: 'preCompact',
  Notification: 'notification',
  SessionEnd: 'sessionEnd',
};

/** The same dialect for the shared hook file. Replies still name each event as Claude Code does. */
export function underCopilotNames({ points, origin }: Dialect): Dialect {
  const renamed = Object.entries(points).map(([name, point]) => [COPILOT_NAMES[name], point]);
  return { points: Object.fromEntries(renamed), origin };
}

/** A stop does not carry the answer, so it comes from the transcript. */
export function stopWithAnswer(stop: Payload): Happening {
  const isMessage = (row: Payload): boolean => row.type === 'assistant.message' || row.type === 'user.message';
  // Subagents write to the same file, and the session may have gone on since.
  const message = lastRow(
    stop.transcript_path,
    (row) => isMessage(row) && !row.agentId && !(timeOf(row) > timeOf(stop)),
  );
  const answer = message?.type === 'assistant.message' ? textOf(objectOf(message.data).content) : '';
  return { kind: 'stop', answer, held: stop.stop_hook_active === true };
}

/** Copilot writes its transcript a tenth of a second late. It has caught up once it tells of the stop's own hook. */
export function isTranscriptBehind(stop: Payload): boolean {
  if (!stop.transcript_path || stop.agent_id) return false;
  return !lastRow(stop.transcript_path, (row) => row.type === 'hook.start' && timeOf(row) >= timeOf(stop));
}
