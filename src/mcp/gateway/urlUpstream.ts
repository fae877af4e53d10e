import { setTimeout as delay } from 'node:timers/promises';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { RequestId } from '@modelcontextprotocol/sdk/types.js';
import { hasCode, messageOf } from '../../core/errors';
import { REDACTED } from '../../core/text/redact';
import { sanitize } from '../../core/text/sanitize';
import { cancelledBy, fieldsOf, forSdk, type Message, MOST_MESSAGE_BYTES, requestIdOf } from '../messages';
import type { Upstream, UpstreamEvents } from './upstream';

export interface Endpoint {
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
}

/** For a finished response to end by itself, which leaves its connection fit for the next request. */
const LINGER_MS = 1000;
const QUOTED = 300;
/** A shorter part of an address is a word such as `mcp`, which helps to read an error. */
const SHORTEST_KEY = 8;

/**
 * A server on Streamable HTTP. The SDK's transport does not say which request a broken stream leaves unanswered, so
 * each request has a transport of its own.
 */
export class UrlUpstream implements Upstream {
  /** For the server's own stream, and for messages that get no reply. */
  private shared?: StreamableHTTPClientTransport;
  private first?: StreamableHTTPClientTransport;
  private protocolVersion?: string;
  private handshake: Promise<void> = Promise.resolve();
  /** Each stops waiting for one request. */
  private readonly waiting = new Map<RequestId, () => void>();
  private readonly closing = new AbortController();

  constructor(
    private readonly endpoint: Endpoint,
    private readonly events: UpstreamEvents,
  ) {}

  send(message: Message): Promise<void> {
    const id = requestIdOf(message);
    // The server may need an answer before it can finish the handshake.
    const turn = message.method === undefined ? Promise.resolve() : this.handshake;
    const sent = turn.then(() => {
      if (this.closing.signal.aborted) return undefined;
      return id === undefined ? this.tell(message) : this.ask(message, id);
    });
    if (message.method === 'initialize' || message.method === 'notifications/initialized') this.handshake = sent;
    return sent;
  }

  async close(): Promise<void> {
    this.closing.abort();
    for (const stop of this.waiting.values()) stop();
    const last = this.shared ?? this.transport();
    // The server may be gone, and will drop the session by itself if not.
    await Promise.race([last.terminateSession().catch(() => {}), delay(LINGER_MS, undefined, { ref: false })]);
    await last.close();
  }

  private async tell(message: Message): Promise<void> {
    const cancelled = cancelledBy(message);
    if (cancelled !== undefined) this.waiting.get(cancelled)?.();
    this.shared ??= this.transport();
    await this.shared.send(forSdk(message)).catch((error) => this.report(error));
  }

  private ask(request: Message, id: RequestId): Promise<void> {
    const isFirst = request.method === 'initialize';
    return new Promise((done) => {
      let canResume = false;
      const stop = (): void => {
        if (this.waiting.get(id) !== stop) return;
        this.waiting.delete(id);
        const close = (): Promise<void> => transport.close();
        void delay(LINGER_MS, undefined, { signal: this.closing.signal }).then(close, close);
        done();
      };
      const fail = (error: unknown): void => {
        if (this.waiting.get(id) !== stop) return;
        stop();
        if (isFirst) this.events.onEnd(this.causeOf(error));
        else this.report(error, id);
      };
      const onBodyEnd = (error: unknown): void => {
        if (error instanceof RangeError) fail(error);
        else if (!canResume) fail(new Error('the connection ended before the reply'));
        canResume = false;
      };
      const transport = this.transport(watchedFetch(onBodyEnd));
      if (isFirst) this.first = transport;
      this.waiting.set(id, stop);
      transport.onmessage = (message: Message): void => {
        if (message.method === undefined && message.id === id) {
          if (isFirst) this.protocolVersion = fieldsOf(message.result).protocolVersion as string | undefined;
          stop();
        }
        this.events.onMessage(message);
      };
      // A broken stream is left to `onBodyEnd`, which knows whether the SDK will resume it.
      transport.onerror = (error) => !error.message.startsWith('SSE stream disconnected') && fail(error);
      const onresumptiontoken = (): void => {
        canResume = true;
      };
      transport.send(forSdk(request), { onresumptiontoken }).catch(fail);
    });
  }

  private transport(fetch?: FetchLike): StreamableHTTPClientTransport {
    const { url, headers } = this.endpoint;
    const sessionId = this.first?.sessionId;
    const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers }, sessionId, fetch });
    if (this.protocolVersion) transport.setProtocolVersion(this.protocolVersion);
    transport.onmessage = (message) => this.events.onMessage(message);
    void transport.start();
    return transport;
  }

  private report(error: unknown, id?: RequestId): void {
    const isSessionGone = statusOf(error) === 404 && this.first?.sessionId !== undefined;
    if (isSessionGone) this.events.onEnd('has ended this session (HTTP 404)');
    else this.events.onTrouble(this.causeOf(error), id);
  }

  /** Only the origin is named, because a path or a query may hold a key. */
  private causeOf(error: unknown): string {
    const { url, headers } = this.endpoint;
    const status = statusOf(error);
    const root = (error instanceof Error && error.cause) || error;
    if (hasCode(root, 'ECONNREFUSED')) return `refused the connection to ${url.origin} (ECONNREFUSED)`;
    if (status === 401 || status === 403)
      return `at ${url.origin} refused access (HTTP ${status}). Check what --bearer-env or --header-env gives it`;
    const keys = [...url.pathname.split('/'), ...url.searchParams.values()].filter(
      ({ length }) => length >= SHORTEST_KEY,
    );
    const secrets = [url.search, ...keys, ...Object.values(headers).map((value) => value.replace(/^Bearer /, ''))];
    const said = secrets.filter(Boolean).reduce((text, secret) => text.replaceAll(secret, REDACTED), messageOf(root));
    return `at ${url.origin} failed${status ? ` with HTTP ${status}` : ''}: ${sanitize(said, QUOTED)}`;
  }
}

function statusOf(error: unknown): number | undefined {
  return error instanceof StreamableHTTPError && Number(error.code) > 0 ? error.code : undefined;
}

/** A fetch that bounds each body, and tells when the SDK has read all that came of it. */
function watchedFetch(onBodyEnd: (error?: unknown) => void): FetchLike {
  const ended = (error?: unknown): unknown => setImmediate(onBodyEnd, error);
  return async (url, init) => {
    const response = await fetch(url, init);
    if (response.status >= 300 && response.status < 400) return response;
    if (!response.body) {
      ended();
      return response;
    }
    let bytes = 0;
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller): void {
        bytes += chunk.length;
        if (bytes > MOST_MESSAGE_BYTES) throw new RangeError(`its reply is over ${MOST_MESSAGE_BYTES >> 20} MB`);
        controller.enqueue(chunk);
      },
    });
    response.body.pipeTo(writable).then(ended, ended);
    return new Response(readable, response);
  };
}
