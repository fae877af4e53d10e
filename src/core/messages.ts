/** The name under which the user sends and receives. */
export const USER_NAME = 'user';

/** In characters. With its frame, a message stays under what harnesses take from a hook. */
export const LONGEST_MESSAGE = 8000;

/** Harnesses give an MCP call a minute. */
export const LONGEST_ASK_SECONDS = 50;

/** One end of a message: a session, one of its subagents, or the user. */
export interface Party {
  /** Such as `codex-otter`, `codex-otter/1` or `user`. */
  readonly name: string;
  /** `user` for the user. */
  readonly harness: string;
  /** Empty for the user. */
  readonly session: string;
  readonly subagent?: string;
  /** Stays the same when a worker gets its session. The user has one in each project. */
  readonly mailbox: string;
  /** The project's key. */
  readonly project: string;
  readonly cwd: string;
  /** Of one on another machine. Its name then ends in `@machine`, and its project and folder are the other end's. */
  readonly remote?: RemoteAddress;
}

/** A machine's id, and what a party is called there. */
export interface RemoteAddress {
  readonly machine: string;
  readonly name: string;
  readonly mailbox: string;
}

/**
 * `delivered`: handed to the recipient's harness, or read by the user. `answered`: the recipient has replied to it.
 * `refused`: another machine would not take it.
 */
export type MessageState = 'queued' | 'delivered' | 'answered' | 'refused';

export interface Message {
  readonly id: string;
  /** ISO 8601. */
  readonly time: string;
  readonly from: Party;
  readonly to: Party;
  /** Redacted, and untrusted. */
  readonly text: string;
  /** A `request` wants an answer, an `answer` is the reply to one, a `result` ends a worker's task, and a `refusal` is the hub's. */
  readonly kind: 'note' | 'request' | 'answer' | 'result' | 'refusal';
  /** The id of the message that this replies to. */
  readonly replyTo?: string;
  readonly state: MessageState;
}

/** Messages that have been taken out of a mailbox. */
export interface Mail {
  /** Oldest first. */
  readonly messages: readonly Message[];
  /** The same in their frames, for a model. Empty when there are none. */
  readonly text: string;
  /** How many are still queued. */
  readonly left: number;
}

/** Mail that is set aside for waking an idle session. Unless it is settled within 30 s, it is queued again. */
export interface WakeClaim extends Mail {
  readonly claim: string;
  /** The harness's own id for the session to wake. */
  readonly session: string;
}

/** A file that a live session has changed in the last minutes. */
export interface WorkedFile extends Pick<Party, 'name' | 'harness' | 'session'> {
  /** Absolute, with links resolved. */
  readonly path: string;
  /** ISO 8601. */
  readonly time: string;
}

export function isUser({ name }: Pick<Party, 'name'>): boolean {
  return name === USER_NAME;
}
