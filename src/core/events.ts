/** What happened in a harness, in terms that name no harness. Dialects produce these; features consume them. */
export type HubEvent = EventOrigin & Happening;

interface EventOrigin {
  /** Fresh for each firing of a hook, and the same when that firing is retried. */
  readonly id: string;
  readonly harness: string;
  /** The harness's own id for the session. */
  readonly session: string;
  /** Set when the event comes from a subagent of that session. */
  readonly subagent?: string;
  /** The session's working folder, absolute. */
  readonly cwd: string;
  /** Milliseconds since the epoch. */
  readonly time: number;
  /** What a reply to this event can do. */
  readonly can: readonly Ability[];
  /** Text in the reply may never reach the model, or is gone after the turn, so it delivers no message. */
  readonly textMayVanish?: boolean;
  /** Whether the harness can be given text when a session starts. */
  readonly injectsAtStart?: boolean;
}

/** A call, or a hook's event, whose reply never reached the agent. What it carried is owed again. */
export interface Unheard {
  readonly id: string;
  readonly hook?: Pick<HubEvent, 'kind' | 'harness' | 'session' | 'subagent' | 'cwd' | 'time'> & {
    /** Its HARNESS_HUB_DISABLE. */
    readonly disable?: string;
  };
}

export type Happening =
  | { readonly kind: 'session-start'; readonly reason: 'new' | 'resume' | 'compact' }
  | { readonly kind: 'prompt'; readonly text: string }
  | { readonly kind: 'before-model' }
  | { readonly kind: 'before-tool'; readonly tool: ToolCall }
  | { readonly kind: 'permission-request'; readonly tool: ToolCall }
  | { readonly kind: 'after-tool'; readonly tool: ToolCall; readonly result: ToolResult }
  | { readonly kind: 'answer'; readonly text: string }
  /** The agent's turn ends. `held` says that it only went on because a hook held the stop before. */
  | { readonly kind: 'stop'; readonly answer?: string; readonly held: boolean }
  | { readonly kind: 'subagent-start' }
  | { readonly kind: 'subagent-stop' }
  | { readonly kind: 'compaction' }
  | { readonly kind: 'notification'; readonly waitingForUser: boolean }
  | { readonly kind: 'interrupt' }
  | { readonly kind: 'failure'; readonly message: string }
  | { readonly kind: 'session-end' };

export type ToolCall = {
  /** The harness's own name for the tool. */
  readonly name: string;
  readonly callId?: string;
  /** The arguments, as the harness sent them. */
  readonly input: Readonly<Record<string, unknown>>;
  /** Set when we have only a part of the call. It completes "The call …". */
  readonly flaw?: string;
} & ToolAction;

/**
 * What a tool call does. Paths are as the model wrote them, so they may be relative to the event's `cwd`.
 * `field` is the argument in which another command or path can be put, where there is one.
 */
export type ToolAction =
  | {
      readonly kind: 'shell';
      readonly command: string;
      readonly field?: string;
      /** Where it runs, if the call says so. */
      readonly folder?: string;
      /** Set where the tool is known to run PowerShell. */
      readonly isPowerShell?: boolean;
    }
  | { readonly kind: 'read'; readonly paths: readonly string[]; readonly field?: string }
  | { readonly kind: 'write'; readonly paths: readonly string[]; readonly changes?: readonly FileChange[] }
  | {
      readonly kind: 'search';
      readonly by: 'content' | 'name';
      readonly pattern: string;
      readonly paths: readonly string[];
    }
  | { readonly kind: 'web'; readonly target: string }
  | {
      readonly kind: 'mcp';
      readonly server: string;
      readonly tool: string;
      /** Where they are not the call's whole `input`. */
      readonly arguments?: Readonly<Record<string, unknown>>;
    }
  | { readonly kind: 'other' };

/** What a write does to one of its paths, where the call shows that. A path with none may become anything. */
export type FileChange = { readonly path: string } & (
  | { readonly kind: 'content'; readonly text: string }
  /** In order. A patch's hunk is one too: its context and removed lines, and its context and added ones. */
  | { readonly kind: 'replacements'; readonly replacements: readonly Replacement[] }
  | { readonly kind: 'removal' }
);

export interface Replacement {
  readonly before: string;
  readonly after: string;
  /** Every occurrence, not only the first. */
  readonly all?: boolean;
}

export interface ToolResult {
  /** Some harnesses do not say whether a command succeeded. */
  readonly status: 'ok' | 'failed' | 'unknown';
  readonly output: string;
}

export type Ability = 'inject' | 'deny' | 'ask' | 'rewrite' | 'hold' | 'permit';

/** What the features want done about an event. The empty outcome lets the harness go on as if there were no hook. */
export interface Outcome {
  /** Text for the model. */
  readonly inject?: string;
  /** Stops the tool call, for this reason. */
  readonly deny?: string;
  /** Puts the tool call to the user, for this reason. */
  readonly ask?: string;
  /** Arguments to change in the tool call, under the harness's own names. */
  readonly rewrite?: Readonly<Record<string, unknown>>;
  /** Keeps the agent going at a stop, with this text. */
  readonly hold?: string;
  /** The user's own answer to the harness's permission request. */
  readonly permit?: 'allow' | 'deny';
}
