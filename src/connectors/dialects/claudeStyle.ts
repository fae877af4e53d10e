import type { Ability, Happening, Outcome, ToolCall, ToolResult } from '../../core/events';
import type { Environment } from '../../core/machine';
import { type Dialect, type HookPoint, objectOf, type Payload, TIMEOUT_SECONDS, textOf } from '../dialect';
import { WAKE_NOTICE } from '../running/waking';
import { callOf, outputOf, type ToolTable } from './tools';
import { CLAUDE_WORDING, replyIn, type Wording } from './wording';

/** How one harness differs from the hook format that Claude Code introduced, which most others follow. */
export interface ClaudeStyle {
  readonly tools: ToolTable;
  /** Splits an MCP tool's name into the groups `server` and `tool`, where it is not `mcp__<server>__<tool>`. */
  readonly mcpName?: RegExp;
  /** The events that the harness fires, each with what a reply to it can do. */
  readonly events: ByEvent<readonly Ability[]>;
  /** The values of `permission_mode` in which "ask" is known to reach the user, where it may not in all. */
  readonly asksIn?: readonly string[];
  /** The events whose text may never reach the model, or is gone after the turn. */
  readonly textMayVanishAt?: readonly ClaudeEvent[];
  /** Gets the adapted payload. */
  readonly ignoresText?: ByEvent<HookPoint['ignoresText']>;
  /** The harness's own names for events, where they differ. */
  readonly names?: ByEvent<string>;
  /** Where the harness waits less long than we would ask. */
  readonly timeoutSeconds?: ByEvent<number>;
  /** The fields of Claude Code's payload that this harness spells otherwise. They are laid over the payload. */
  adapt?(payload: Payload, env: Environment): Payload;
  /** Amends what an event means. It gets the adapted payload, and what that would mean in Claude Code. */
  readonly amend?: ByEvent<(payload: Payload, usual: Happening) => ReturnType<HookPoint['read']>>;
  /** Gets the adapted payload. */
  readonly isEarly?: ByEvent<HookPoint['isEarly']>;
  /** Whether a call that reached PostToolUse succeeded. By default it did. */
  status?(tool: ToolCall, response: unknown): ToolResult['status'];
  /** The parts of a reply that this harness words otherwise. */
  readonly wording?: Partial<Wording>;
  /** The same, where that depends on which version has run the hook. */
  wordingIn?(env: Environment): Partial<Wording>;
}

type ClaudeEvent = keyof typeof READERS;
type ByEvent<T> = Readonly<Partial<Record<ClaudeEvent, T>>>;

export function claudeStyle(style: ClaudeStyle): Dialect {
  const wording = { ...CLAUDE_WORDING, ...style.wording };
  const adapted = (payload: Payload, env: Environment = {}): Payload => ({
    ...payload,
    ...style.adapt?.(payload, env),
  });
  const pointOf = (event: ClaudeEvent, name: string, can: readonly Ability[]): HookPoint => ({
    can,
    timeoutSeconds: style.timeoutSeconds?.[event] ?? LONG_WAITS[event] ?? TIMEOUT_SECONDS.quick,
    ignoresAsk: (native) => style.asksIn?.includes(textOf(adapted(native).permission_mode)) === false,
    ignoresText: (native) => style.ignoresText?.[event]?.(adapted(native)) ?? false,
    textMayVanish: style.textMayVanishAt?.includes(event),
    isEarly: (native, env) => style.isEarly?.[event]?.(adapted(native, env)) ?? false,
    read: (native, env) => {
      const payload = adapted(native, env);
      const usual = READERS[event](payload, style);
      const amend = style.amend?.[event];
      return amend ? amend(payload, usual) : usual;
    },
    reply: (outcome: Outcome, native, env = {}) =>
      replyIn({ ...wording, ...style.wordingIn?.(env) }, outcome, name, objectOf(adapted(native).tool_input)),
  });
  const points = (Object.entries(style.events) as [ClaudeEvent, readonly Ability[]][]).map(([event, can]) => {
    const name = style.names?.[event] ?? event;
    return [name, pointOf(event, name, can)];
  });
  return {
    points: Object.fromEntries(points),
    injectsAtStart: style.events.SessionStart?.includes('inject'),
    origin: (native, env) => {
      const { session_id, agent_id, cwd } = adapted(native, env);
      return { session: textOf(session_id), subagent: textOf(agent_id) || undefined, cwd: textOf(cwd) };
    },
  };
}

const LONG_WAITS: ByEvent<number> = {
  PreToolUse: TIMEOUT_SECONDS.approval,
  PermissionRequest: TIMEOUT_SECONDS.approval,
  Stop: TIMEOUT_SECONDS.heldStop,
};

type ToolRules = Pick<ClaudeStyle, 'tools' | 'mcpName' | 'status'>;

const READERS = {
  SessionStart: ({ source }) => ({
    kind: 'session-start',
    reason: source === 'resume' || source === 'compact' ? source : 'new',
  }),
  UserPromptSubmit: ({ prompt }) => ({ kind: 'prompt', text: typedByUser(textOf(prompt)) }),
  PreModelRequest: () => ({ kind: 'before-model' }),
  PreToolUse: (payload, rules) => ({ kind: 'before-tool', tool: toolCall(payload, rules) }),
  PermissionRequest: (payload, rules) => ({ kind: 'permission-request', tool: toolCall(payload, rules) }),
  PostToolUse: (payload, rules) => {
    const tool = toolCall(payload, rules);
    const status = rules.status?.(tool, payload.tool_response) ?? 'ok';
    return { kind: 'after-tool', tool, result: { status, output: outputOf(payload.tool_response) } };
  },
  PostToolUseFailure: (payload, rules) => ({
    kind: 'after-tool',
    tool: toolCall(payload, rules),
    result: { status: 'failed', output: outputOf(payload.error) },
  }),
  /** Not one of Claude Code's: for a harness that reports the answer apart from the stop. */
  Answer: (payload) => ({ kind: 'answer', text: textOf(payload.last_assistant_message) }),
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
    waitingForUser: /permission|elicitation/i.test(textOf(payload.notification_type)),
  }),
  Interrupt: () => ({ kind: 'interrupt' }),
  SessionEnd: () => ({ kind: 'session-end' }),
} satisfies Record<string, (payload: Payload, rules: ToolRules) => Happening>;

/** For a harness whose one stop event also reports a turn that was interrupted or failed. */
export function stopUnless(isInterrupted: boolean, failure: string, stop: Happening): Happening {
  if (isInterrupted) return { kind: 'interrupt' };
  return failure ? { kind: 'failure', message: failure } : stop;
}

/** The open file and the selection, which an editor puts before the prompt. */
const EDITOR_CONTEXT = /^(?:<(ide_\w+)>.*?<\/\1>\s*)+/s;

/** A harness also submits its own notices as prompts. */
function typedByUser(prompt: string): string {
  const isNotice = /^(?:<task-notification>|<hook_prompt\b|Stop hook feedback:)/.test(prompt);
  return isNotice || prompt.includes(WAKE_NOTICE) ? '' : prompt.replace(EDITOR_CONTEXT, '');
}

function toolCall(payload: Payload, { tools, mcpName }: ToolRules): ToolCall {
  return callOf(tools, { name: payload.tool_name, input: payload.tool_input, id: payload.tool_use_id }, mcpName);
}
