/** What the Harness Hub extension exports to other extensions. This file stands alone, so it can be copied. */
export interface HarnessHubApi {
  /** Every event from now on, of every harness and project on the machine. */
  onEvent(listener: (event: ActivityEvent) => unknown): Subscription;
  /** Only the guard's decisions. */
  onDecision(listener: (decision: Decision) => unknown): Subscription;
  /** Answers an approval in the user's name. Resolves to false if it no longer waits. */
  sendDecision(approvalId: string, answer: Answer): Promise<boolean>;
}

export interface Subscription {
  dispose(): void;
}

/** `always` lets the same rules pass on the same subjects in that project. With no rules it is `once`. */
export type Answer = 'once' | 'always' | 'deny';

/** Later versions may add kinds and fields. */
export type ActivityEvent = HookActivity | Approval | Decision;

export interface Entry {
  readonly id: string;
  /** ISO 8601. */
  readonly time: string;
  /** Such as `claude-code`. */
  readonly harness: string;
  /** The harness's own id for the session. */
  readonly session: string;
  readonly subagent?: string;
  readonly cwd: string;
  /** The real path of the git common directory, else of the folder. */
  readonly project: string;
  readonly tool?: {
    readonly name: string;
    readonly action: 'shell' | 'read' | 'write' | 'search' | 'web' | 'mcp' | 'other';
  };
  /** The prompt, answer, command or failure, redacted and shortened. Treat it as untrusted. */
  readonly text?: string;
}

/** What a harness reported. */
export interface HookActivity extends Entry {
  readonly kind:
    | 'session-start'
    | 'prompt'
    | 'before-model'
    | 'before-tool'
    | 'permission-request'
    | 'after-tool'
    | 'answer'
    | 'stop'
    | 'subagent-start'
    | 'subagent-stop'
    | 'compaction'
    | 'notification'
    | 'interrupt'
    | 'failure'
    | 'session-end';
  /** Of `after-tool`. */
  readonly status?: 'ok' | 'failed' | 'unknown';
  /** Of `notification`. */
  readonly waitingForUser?: boolean;
  /** Of `session-start`. */
  readonly reason?: 'new' | 'resume' | 'compact';
}

/** A tool call waits for an answer. Its `id` is what `sendDecision` takes. */
export interface Approval extends Entry {
  readonly kind: 'approval';
  /** Empty for a harness's own permission request. */
  readonly rules: readonly string[];
  /** ISO 8601. */
  readonly expires: string;
}

/** What became of a call that broke a rule or was asked about. */
export interface Decision extends Entry {
  readonly kind: 'decision';
  readonly rules: readonly string[];
  /** `ask` leaves it to the harness's own dialog. */
  readonly verdict: 'allow' | 'ask' | 'deny';
  /** `timeout`: nobody answered, or there was no editor to ask in. */
  readonly by: 'rule' | 'user' | 'timeout';
  /** The id of the approval that this ends. */
  readonly approval?: string;
}
