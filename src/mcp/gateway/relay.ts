import { EventEmitter, once } from 'node:events';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../core/errors';
import type { Log } from '../../core/log';
import { cancelledBy, errorReply, fieldsOf, forSdk, isFields, isId, type Message, requestIdOf } from '../messages';
import { type CalledTool, denialOf, isPlainMessage, isToolCall, toolCalledBy } from './toolCall';
import type { Upstream, UpstreamEvents } from './upstream';

/** What all the clients of one gateway share. */
export interface RelayParts {
  readonly name: string;
  readonly tell: Log;
  connect(events: UpstreamEvents): Upstream;
  /** The reason to deny a call, if any. It never fails. */
  guard(call: CalledTool, signal: AbortSignal): Promise<string | undefined>;
  /** The same reply, or a copy with warnings. `subject` names what was asked for. */
  inspect(reply: Message, subject: string): Message;
}

interface Pending {
  readonly subject: string;
  /** Set while the guard has the call, and the upstream has not heard of it. */
  held?: AbortController;
}

/** How long a server's failure to start is kept for a client that has not spoken yet. */
const FIRST_REQUEST_MS = 2000;

/** Carries messages between one client and its own connection to the upstream. */
export class Relay {
  private readonly pending = new Map<RequestId, Pending>();
  private readonly changes = new EventEmitter();
  private upstream?: Upstream;
  private failure?: string;
  private hasHeardClient = false;
  private isClosed = false;

  constructor(
    private readonly client: Transport,
    private readonly parts: RelayParts,
  ) {}

  /** Runs until the client's transport is closed. False if the upstream failed. */
  async run(): Promise<boolean> {
    const closed = new Promise<void>((resolve) => {
      this.client.onclose = resolve;
    });
    this.client.onmessage = (message) => this.fromClient(message);
    try {
      this.upstream = this.parts.connect({
        onMessage: (message) => this.fromUpstream(message),
        onTrouble: (cause, id) => this.report(cause, id),
        onEnd: (cause) => this.fail(cause),
      });
    } catch (error) {
      this.fail(`could not be started: ${messageOf(error)}`);
    }
    await this.client.start();
    await closed;
    this.isClosed = true;
    for (const { held } of this.pending.values()) held?.abort();
    await this.upstream?.close();
    return this.failure === undefined;
  }

  /** Resolves when no request is waiting, or on the signal. */
  async settled(signal: AbortSignal): Promise<void> {
    if (this.pending.size > 0) await once(this.changes, 'settled', { signal }).catch(() => {});
  }

  private fromClient(message: unknown): void {
    this.hasHeardClient = true;
    if (!isPlainMessage(message)) {
      this.refuse(fieldsOf(message).id, ErrorCode.InvalidRequest, 'This is not a JSON-RPC message.');
      return;
    }
    const id = requestIdOf(message);
    if (id === undefined) this.passNotice(message);
    else if (this.failure !== undefined) void this.leaveWith(this.failure, [id]);
    else if (this.pending.has(id))
      this.refuse(id, ErrorCode.InvalidRequest, 'A request with this id is still waiting.');
    else if (isToolCall(message)) void this.guardCall(message, id);
    else {
      this.pending.set(id, { subject: String(message.method) });
      this.toUpstream(message);
    }
  }

  /** A notification, or a reply to the server's own request. */
  private passNotice(message: Message): void {
    if (isToolCall(message)) {
      this.parts.tell('A tools/call without an id was not passed on.');
      return;
    }
    const cancelled = cancelledBy(message);
    const held = cancelled === undefined ? undefined : this.settle(cancelled)?.held;
    if (held) held.abort();
    else this.toUpstream(message);
  }

  private async guardCall(message: Message, id: RequestId): Promise<void> {
    const call = toolCalledBy(message);
    if (!call) {
      this.refuse(
        id,
        ErrorCode.InvalidParams,
        'A tools/call needs one `name`, a string, and `arguments` as an object.',
      );
      return;
    }
    const held = new AbortController();
    const pending: Pending = { subject: call.name, held };
    this.pending.set(id, pending);
    const reason = await this.parts.guard(call, held.signal);
    if (held.signal.aborted) return;
    pending.held = undefined;
    if (reason === undefined) this.toUpstream(message);
    else void this.reply(id, denialOf(message, id, reason));
  }

  private fromUpstream(value: unknown): void {
    if (!isFields(value)) {
      this.report('sent something that is not a JSON-RPC message');
      return;
    }
    const message: Message = value;
    const { id, method } = message;
    if (method !== undefined && !('result' in message)) void this.toClient(message);
    else if (!isId(id)) void this.toClient(this.parts.inspect(message, 'a request'));
    // The server has not been asked a call that is held, so it cannot answer it.
    else if (!this.pending.get(id)?.held)
      void this.reply(id, this.parts.inspect(message, this.pending.get(id)?.subject ?? 'a request'));
  }

  private toUpstream(message: Message): void {
    if (this.failure !== undefined) return;
    this.upstream
      ?.send(message)
      .catch((error) => this.report(`could not be sent a message: ${messageOf(error)}`, requestIdOf(message)));
  }

  private async toClient(message: Message): Promise<void> {
    try {
      await this.client.send(forSdk(message));
    } catch (error) {
      // Over HTTP, a client that has left or cancelled has no response to write to.
      if (!(error instanceof RangeError)) return;
      const text = this.told('sent a message that is nested too deeply');
      if (message.method === undefined) this.refuse(message.id, ErrorCode.InternalError, text);
    }
  }

  private reply(id: RequestId, message: Message): Promise<void> {
    this.settle(id);
    return this.toClient(message);
  }

  private refuse(id: unknown, code: ErrorCode, reason: string): void {
    void this.toClient(errorReply(id, code, reason));
  }

  private settle(id: RequestId): Pending | undefined {
    const pending = this.pending.get(id);
    this.pending.delete(id);
    if (this.pending.size === 0) this.changes.emit('settled');
    return pending;
  }

  private report(cause: string, id?: RequestId): void {
    if (this.isClosed) return;
    const text = this.told(cause);
    if (id !== undefined) void this.reply(id, errorReply(id, ErrorCode.InternalError, text));
  }

  /** The client's connection ends too, so that it can start another, but only once a request has carried the cause. */
  private fail(cause: string): void {
    if (this.isClosed || this.failure !== undefined) return;
    this.failure = this.told(cause);
    if (this.pending.size > 0) void this.leaveWith(this.failure, [...this.pending.keys()]);
    else if (!this.hasHeardClient) setTimeout(() => void this.client.close(), FIRST_REQUEST_MS).unref();
  }

  private async leaveWith(failure: string, ids: readonly RequestId[]): Promise<void> {
    for (const id of ids) this.pending.get(id)?.held?.abort();
    await Promise.all(ids.map((id) => this.reply(id, errorReply(id, ErrorCode.InternalError, failure))));
    await this.client.close();
  }

  /** Tells the user, and returns the same sentence for the client. */
  private told(cause: string): string {
    const text = `The upstream MCP server "${this.parts.name}" ${cause}`.replace(/[^.!?]$/, '$&.');
    this.parts.tell(text);
    return text;
  }
}
