import type { RequestId } from '@modelcontextprotocol/sdk/types.js';
import type { Message } from '../messages';

/** One connection to the server behind the gateway. */
export interface Upstream {
  send(message: Message): Promise<void>;
  /** Resolves when all that it started has ended. */
  close(): Promise<void>;
}

/** A `cause` completes the sentence "The server …". */
export interface UpstreamEvents {
  onMessage(message: unknown): void;
  /** Something went wrong, and the connection goes on. With an id, that request will get no reply. */
  onTrouble(cause: string, id?: RequestId): void;
  onEnd(cause: string): void;
}
