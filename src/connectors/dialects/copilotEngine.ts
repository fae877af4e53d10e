import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ToolCall, ToolResult } from '../../core/events';
import type { Environment } from '../../core/machine';
import { type Dialect, NOT_TYPED, objectOf, type Payload, textOf } from '../dialect';
import { claudeStyle } from './claudeStyle';
import { isTranscriptBehind, stopWithAnswer } from './copilotFamily';
import { edit, patch, powerShell, read, search, shell, type ToolTable, typing, web, write } from './tools';
import { lastRow, timeOf } from './transcript';
import { holdAsFeedback, type Wording } from './wording';

/** Copilot's hooks, by Claude Code's event names. It reads the payloads of both spellings. */
export function copilotEngine(wording: Partial<Wording>): Dialect {
  return claudeStyle({
    // permissionRequest fires even for a call that needs no permission, so it is left out.
    events: {
      SessionStart: ['inject'],
      UserPromptSubmit: ['inject'],
      PreToolUse: ['inject', 'deny', 'ask', 'rewrite'],
      PostToolUse: ['inject'],
      PostToolUseFailure: ['inject'],
      Stop: ['hold'],
      StopFailure: [],
      SubagentStart: ['inject'],
      SubagentStop: [],
      PreCompact: [],
      Notification: [],
      SessionEnd: [],
    },
    tools: TOOLS,
    mcpName: /^(?<server>.+)-(?<tool>.+)$/,
    adapt,
    amend: {
      UserPromptSubmit: (payload, usual) => (isHeldStopsReason(payload) ? NOT_TYPED : usual),
      // A subagent fires this as well as subagentStop.
      Stop: (payload) => (payload.agent_id ? undefined : stopWithAnswer(payload)),
      StopFailure: ({ error, recoverable }) =>
        recoverable ? undefined : { kind: 'failure', message: textOf(objectOf(error).message) },
    },
    isEarly: { Stop: isTranscriptBehind, UserPromptSubmit: (payload) => lastStop(payload)?.type === 'hook.start' },
    status,
    wording: { inject: (additionalContext) => ({ additionalContext }), hold: holdAsFeedback, ...wording },
  });
}

const editFile = edit('path', { before: 'old_str', after: 'new_str' });
const createFile = write('path', 'file_text');

/** Under Claude Code's event names the tools have its names too, but keep their own arguments. */
const TOOLS: ToolTable = {
  bash: shell('command'),
  powershell: powerShell('command'),
  write_bash: typing('input'),
  write_powershell: typing('input'),
  view: read('path'),
  create: createFile,
  edit: editFile,
  str_replace_editor: (input) =>
    (input.command === 'view' ? read('path') : input.command === 'create' ? createFile : editFile)(input),
  apply_patch: patch('patch'),
  grep: search('pattern', 'paths'),
  rg: search('pattern', 'paths'),
  glob: search('pattern', 'paths', 'name'),
  web_fetch: web('url'),
  Bash: shell('command'),
  Read: read('path'),
  Write: createFile,
  Edit: (input) => ('patch' in input ? patch('patch') : editFile)(input),
  Grep: search('pattern', 'paths'),
  Glob: search('pattern', 'paths', 'name'),
  WebFetch: web('url'),
};

function adapt(payload: Payload, env: Environment): Payload {
  const input = payload.toolArgs ?? payload.tool_input;
  const result = objectOf(payload.toolResult ?? payload.tool_result);
  return {
    // A subagent has a session id of its own.
    session_id: payload.parentAgentId ?? payload.parent_agent_id ?? payload.sessionId ?? payload.session_id,
    agent_id: payload.agentId ?? payload.agent_id,
    transcript_path: payload.transcriptPath ?? payload.transcript_path ?? transcriptOf(payload, env),
    tool_name: payload.toolName ?? payload.tool_name,
    tool_input: typeof input === 'string' ? { patch: input } : input,
    tool_response: result.textResultForLlm ?? result.text_result_for_llm,
  };
}

/** Only a stop names the transcript. */
function transcriptOf({ sessionId, session_id }: Payload, { COPILOT_HOME }: Environment): string | undefined {
  const session = textOf(sessionId ?? session_id);
  return session && join(COPILOT_HOME || join(homedir(), '.copilot'), 'session-state', session, 'events.jsonl');
}

/** The reason with which any program's hook holds a stop is submitted like a prompt. */
function isHeldStopsReason(payload: Payload): boolean {
  return objectOf(objectOf(lastStop(payload)?.data).output).reason === textOf(payload.prompt);
}

/** The row in which the stop's hooks began or ended, unless the session has gone on since. */
function lastStop(prompt: Payload): Payload | undefined {
  const isStop = (row: Payload): boolean => objectOf(row.data).hookType === 'agentStop';
  const goesOn = ({ type }: Payload): boolean => type === 'user.message' || type === 'session.resume';
  const last = lastRow(
    prompt.transcript_path,
    (row) => (isStop(row) || goesOn(row)) && !(timeOf(row) > timeOf(prompt)),
  );
  return last && isStop(last) ? last : undefined;
}

/** A command's exit code is only in its text, and is not there while it still runs. */
function status(tool: ToolCall, response: unknown): ToolResult['status'] {
  if (tool.kind !== 'shell') return 'ok';
  const code = /exit code (-?\d+)>\s*$/.exec(textOf(response).slice(-200))?.[1];
  if (code === undefined) return 'unknown';
  return code === '0' ? 'ok' : 'failed';
}
