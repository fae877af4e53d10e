import type { Happening, HubEvent, ToolAction, ToolResult } from './events';
import type { MessageState } from './messages';
import type { Project } from './project';

/** One entry of the event stream. It is redacted, so it may be shown, printed or handed to another extension. */
export type ActivityEvent = HookActivity | Approval | Decision | MessageActivity | HandoffActivity | WorkerActivity;

interface Entry {
  readonly id: string;
  /** ISO 8601. */
  readonly time: string;
  readonly harness: string;
  readonly session: string;
  readonly subagent?: string;
  readonly cwd: string;
  /** The project's key. */
  readonly project: string;
  readonly tool?: { readonly name: string; readonly action: ToolAction['kind'] };
  /** The prompt, answer, command or failure, shortened. It is gone once the hub has restarted. */
  readonly text?: string;
}

/** What a harness reported. */
export interface HookActivity extends Entry {
  readonly kind: Happening['kind'];
  /** Of `after-tool`. */
  readonly status?: ToolResult['status'];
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
  readonly state: MessageState;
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

/** A tool call waits for the user's answer in the editor. */
export interface Approval extends Entry {
  readonly kind: 'approval';
  /** Empty for a harness's own permission request. */
  readonly rules: readonly string[];
  /** ISO 8601. */
  readonly expires: string;
}

/** What became of a call that the guard had something to say about. These make up the audit log. */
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

export type AgentStatus = 'working' | 'waiting' | 'idle' | 'done';

/** A session that is under way, or has just ended. */
export interface LiveSession extends Pick<Entry, 'harness' | 'session' | 'cwd' | 'project'> {
  /** Short, and unique on this machine, such as `codex-otter`. Messages are addressed to it. */
  readonly name: string;
  /** Of one on another machine, whose folder and session are not known here. Only `peers` lists those. */
  readonly machine?: string;
  readonly status: AgentStatus;
  /** The name of the tool that is running. */
  readonly tool?: string;
  readonly subagents: readonly (Pick<LiveSession, 'name' | 'status' | 'tool'> & { readonly id: string })[];
  /** ISO 8601: its latest event. */
  readonly time: string;
}

/** The fields that every entry about an event has, but for its text. */
export function entryOf(event: HubEvent, project: Project): Entry {
  const { id, harness, session, subagent, cwd } = event;
  const tool = 'tool' in event ? { name: event.tool.name.slice(0, 200), action: event.tool.kind } : undefined;
  return { id, time: new Date(event.time).toISOString(), harness, session, subagent, cwd, project: project.key, tool };
}

/** The entries that may quote forgotten records: those of some sessions of a project, or all of that project's. */
export function isAmong(
  entry: Pick<Entry, 'project' | 'session'>,
  project: string,
  sessions?: ReadonlySet<string>,
): boolean {
  return entry.project === project && (sessions?.has(entry.session) ?? true);
}

/** Without what was said, run or touched. */
export function withoutText(event: ActivityEvent): ActivityEvent {
  return 'files' in event ? { ...event, text: undefined, files: undefined } : { ...event, text: undefined };
}
