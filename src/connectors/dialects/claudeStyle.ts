import type { Ability, Happening, Outcome, ToolCall, ToolResult } from '../../core/events';
import { type Dialect, type HookPoint, objectOf, type Payload, TIMEOUT_SECONDS, textOf } from '../dialect';
import { actionOf, outputOf, type ToolTable } from './tools';

/** How one harness differs from the hook format that Claude Code introduced. */
export interface ClaudeStyle {
  readonly tools: ToolTable;
  /** The events that the harness fires, each with what a reply to it can do. */
  readonly events: Readonly<Partial<Record<ClaudeEvent, readonly Ability[]>>>;
  /** Where the harness waits less long than we would ask. */
  readonly timeoutSeconds?: Readonly<Partial<Record<ClaudeEvent, number>>>;
  /** Whether a call that reached PostToolUse succeeded. By default it did. */
  status?(tool: ToolCall, response: unknown): ToolResult['status'];
  /** The harness ignores a rewrite that does not also approve the call. */
  readonly rewriteNeedsAllow?: boolean;
}

type Reader = (payload: Payload, style: ClaudeStyle) => Happening | undefined;
type ClaudeEvent = keyof typeof READERS;

export function claudeStyle(style: ClaudeStyle): Dialect {
  const events = Object.entries(style.events) as [ClaudeEvent, readonly Ability[]][];
  const points = events.map(([event, can]): [string, HookPoint] => [
    event,
    {
      can,
      timeoutSeconds: style.timeoutSeconds?.[event] ?? LONG_WAITS[event] ?? TIMEOUT_SECONDS.quick,
      read: (payload) => READERS[event](payload, style),
      reply: (outcome, payload) => reply(event, outcome, payload, style),
    },
  ]);
  return {
    points: Object.fromEntries(points),
    origin: (payload) => ({
      session: textOf(payload.session_id),
      subagent: textOf(payload.agent_id) || undefined,
      cwd: textOf(payload.cwd),
    }),
  };
}

const LONG_WAITS: Partial<Record<ClaudeEvent, number>> = {
  PreToolUse: TIMEOUT_SECONDS.approval,
  PermissionRequest: TIMEOUT_SECONDS.approval,
  Stop: TIMEOUT_SECONDS.heldStop,
};

const READERS = {
  SessionStart: ({ source }) => ({
    kind: 'session-start',
    reason: source === 'resume' || source === 'compact' ? source : 'new',
  }),
  UserPromptSubmit: ({ prompt }) => ({ kind: 'prompt', text: typedByUser(textOf(prompt)) }),
  PreToolUse: (payload, style) => ({ kind: 'before-tool', tool: toolCall(payload, style) }),
  PermissionRequest: (payload, style) => ({ kind: 'permission-request', tool: toolCall(payload, style) }),
  PostToolUse: (payload, style) => {
    const tool = toolCall(payload, style);
    const status = style.status?.(tool, payload.tool_response) ?? 'ok';
    return { kind: 'after-tool', tool, result: { status, output: outputOf(payload.tool_response) } };
  },
  PostToolUseFailure: (payload, style) => ({
    kind: 'after-tool',
    tool: toolCall(payload, style),
    result: { status: 'failed', output: outputOf(payload.error) },
  }),
  Stop: (payload) => ({
    kind: 'stop',
    answer: textOf(payload.last_assistant_message),
    held: payload.stop_hook_active === true,
  }),
  StopFailure: (payload) => ({ kind: 'failure', message: textOf(payload.last_assistant_message ?? payload.error) }),
  SubagentStart: () => ({ kind: 'subagent-start' }),
  SubagentStop: () => ({ kind: 'subagent-stop' }),
  PreCompact: () => ({ kind: 'compaction' }),
  Notification: (payload) => ({
    kind: 'notification',
    waitingForUser: /permission|elicitation/.test(textOf(payload.notification_type)),
  }),
  Interrupt: () => ({ kind: 'interrupt' }),
  SessionEnd: () => ({ kind: 'session-end' }),
} satisfies Record<string, Reader>;

/** A harness also submits its own notices as prompts. */
function typedByUser(prompt: string): string {
  return /^(?:<task-notification>|<hook_prompt\b|Stop hook feedback:)/.test(prompt) ? '' : prompt;
}

function toolCall(payload: Payload, style: ClaudeStyle): ToolCall {
  const name = textOf(payload.tool_name);
  const input = objectOf(payload.tool_input);
  return { name, input, callId: textOf(payload.tool_use_id) || undefined, ...actionOf(style.tools, name, input) };
}

function reply(event: ClaudeEvent, outcome: Outcome, payload: Payload, style: ClaudeStyle): object | undefined {
  if (outcome.hold) return { decision: 'block', reason: outcome.hold };
  const specific = {
    ...decision(outcome, payload, style),
    ...(outcome.inject && { additionalContext: outcome.inject }),
  };
  return Object.keys(specific).length > 0 ? { hookSpecificOutput: { hookEventName: event, ...specific } } : undefined;
}

function decision({ deny, ask, rewrite }: Outcome, payload: Payload, style: ClaudeStyle): object | undefined {
  if (deny) return { permissionDecision: 'deny', permissionDecisionReason: deny };
  if (ask) return { permissionDecision: 'ask', permissionDecisionReason: ask };
  if (!rewrite) return undefined;
  const updatedInput = { ...objectOf(payload.tool_input), ...rewrite };
  return style.rewriteNeedsAllow ? { permissionDecision: 'allow', updatedInput } : { updatedInput };
}
