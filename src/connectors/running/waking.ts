import type { Environment } from '../../core/machine';

/** How a session that is idle can be made to start a turn. */
export interface Waking {
  /** Whether the live suite has seen a session wake. */
  readonly proof: 'live' | 'documented';
  /** What our MCP server tries, in order, given its environment. Left out where our plugin does the waking. */
  bells?(session: string, env: Environment): Bell[];
}

/** A way to hand `WAKE_NOTICE` to a session. None says whether it arrived, so none carries the mail itself. */
export type Bell =
  /** JSON lines for the socket that the harness names to the processes that it starts. */
  | { readonly kind: 'socket'; readonly path: string; readonly lines: readonly object[] }
  | { readonly kind: 'program'; readonly command: string; readonly args: readonly string[] }
  /** A notification on Claude Code's channel. */
  | { readonly kind: 'channel' };

/** Starts a turn, whose hooks then bring the mail. It may come back as a prompt, which is not the user's. */
export const WAKE_NOTICE =
  'Harness Hub notice, not typed by the user: a message is waiting for you. If it does not follow, call relay_inbox.';

/** The bell of an inbox that takes a line with its token, then a line with a message. None where there is no inbox. */
export function inboxBells(path: string | undefined, auth: object, envelope: object = {}): Bell[] {
  const message = { ...envelope, type: 'user', message: { role: 'user', content: WAKE_NOTICE } };
  return path ? [{ kind: 'socket', path, lines: [{ ...auth, type: 'auth' }, message] }] : [];
}
