import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { cancelledBy } from '../messages';
import { Refusal } from './refusal';

interface Waiting {
  readonly response: ServerResponse;
  readonly progressToken: unknown;
}

const IDLE_MS = 30 * 60_000;
const MOST_BACKLOG = 100;

/**
 * One HTTP client. A server behind it may speak at any time, as on stdio, but HTTP carries that only on a response
 * that is open. This picks one, and keeps the message while there is none.
 */
export class Session implements Transport {
  readonly sessionId = randomUUID();
  lastHeard = performance.now();
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];

  private readonly http = new StreamableHTTPServerTransport({ sessionIdGenerator: () => this.sessionId });
  private readonly open = new Set<ServerResponse>();
  private readonly waiting = new Map<RequestId, Waiting>();
  private backlog: JSONRPCMessage[] = [];
  private idleTimer?: NodeJS.Timeout;

  /** With `cancelsOnHangUp`, a request whose response has closed is cancelled, since no reply could reach its client. */
  constructor(
    onEnd: () => void,
    private readonly cancelsOnHangUp = false,
  ) {
    this.http.onmessage = (message, extra) => {
      this.onmessage?.(message, extra);
      this.release(cancelledBy(message));
    };
    this.http.onclose = () => {
      clearTimeout(this.idleTimer);
      onEnd();
      this.onclose?.();
    };
  }

  get isIdle(): boolean {
    return this.open.size === 0;
  }

  start(): Promise<void> {
    return this.http.start();
  }

  close(): Promise<void> {
    return this.http.close();
  }

  async answer(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void> {
    this.track(response, [body].flat().filter(isJSONRPCRequest));
    // By then the SDK has taken up the response.
    setImmediate(() => this.sendBacklog());
    await this.http.handleRequest(request, response, body);
    // The SDK refused the initialize request, so nobody knows of this session.
    if (this.http.sessionId === undefined) await this.close();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!('method' in message)) {
      if (message.id !== undefined) this.waiting.delete(message.id);
      return this.http.send(message, { relatedRequestId: message.id });
    }
    const relatedRequestId = this.carrierOf(message.params?.progressToken);
    const isListening = [...this.open].some(({ req, writableEnded }) => req.method === 'GET' && !writableEnded);
    if (relatedRequestId !== undefined || isListening) return this.http.send(message, { relatedRequestId });
    this.backlog = [...this.backlog, message].slice(-MOST_BACKLOG);
  }

  private track(response: ServerResponse, requests: readonly JSONRPCRequest[]): void {
    if (requests.some(({ id }) => this.waiting.has(id)))
      throw new Refusal(400, 'A request with that id is still waiting for its reply.');
    for (const { id, params } of requests)
      this.waiting.set(id, { response, progressToken: params?._meta?.progressToken });
    clearTimeout(this.idleTimer);
    this.open.add(response);
    response.once('close', () => {
      for (const { id } of requests) if (this.waiting.get(id)?.response === response) this.abandon(id);
      this.open.delete(response);
      this.lastHeard = performance.now();
      if (this.isIdle) this.idleTimer = setTimeout(() => void this.close(), IDLE_MS).unref();
    });
  }

  private abandon(requestId: RequestId): void {
    this.waiting.delete(requestId);
    if (this.cancelsOnHangUp)
      this.onmessage?.({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } });
  }

  /** A request's own response keeps a message ahead of the reply. */
  private carrierOf(progressToken: unknown): RequestId | undefined {
    const open = [...this.waiting].filter(([, { response }]) => !response.writableEnded);
    const owner = open.find(([, waiting]) => progressToken !== undefined && waiting.progressToken === progressToken);
    return (owner ?? open.at(-1))?.[0];
  }

  private sendBacklog(): void {
    // A send fails only when the client has gone.
    for (const message of this.backlog.splice(0)) this.send(message).catch(() => {});
  }

  /** A cancelled request gets no reply, so nothing else would end its response. */
  private release(id: RequestId | undefined): void {
    const cancelled = id !== undefined && this.waiting.get(id);
    if (!cancelled) return;
    this.waiting.delete(id);
    if (![...this.waiting.values()].some(({ response }) => response === cancelled.response))
      this.http.closeSSEStream(id);
  }
}
