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
export type ActivityEvent = HookActivity | Approval | Decision | MessageActivity | HandoffActivity | WorkerActivity;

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
  /** The id under which memory stored it. */
  readonly record?: string;
  /** The absolute paths that a tool call names. Like `text`, they are gone once the hub has restarted. */
  readonly files?: readonly string[];
  /** How many characters of memory the reply gave the model. */
  readonly recalled?: number;
}

/** A session, a subagent or the user, whose name and harness are `user`. */
export interface Named {
  readonly name: string;
  readonly harness: string;
  readonly session: string;
}

/** A message was sent, or its state changed. The entry is of the sender's session, or the recipient's if the user sent it. */
export interface MessageActivity extends Entry {
  readonly kind: 'message';
  /** The message's id, which all of its events share. */
  readonly message: string;
  readonly from: Named;
  readonly to: Named;
  readonly state: 'queued' | 'delivered' | 'answered' | 'refused';
}

/** Work was handed to another harness. The entry is of the session that it came from, if any. */
export interface HandoffActivity extends Entry {
  readonly kind: 'handoff';
  /** The hand-off's id, which all of its events share. */
  readonly handoff: string;
  /** Its session is known once it has `arrived`. */
  readonly to: { readonly harness: string; readonly session?: string };
  readonly state: 'opened' | 'arrived' | 'failed';
}

/** A worker's state changed. The entry is of its parent. */
export interface WorkerActivity extends Entry {
  readonly kind: 'worker';
  /** The worker's id, which all of its events share. */
  readonly worker: string;
  readonly to: Named;
  readonly state: 'started' | 'resumed' | 'finished' | 'failed' | 'cancelled';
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
