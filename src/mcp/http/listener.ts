import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import { hasCode, messageOf } from '../../core/errors';
import type { HubPaths } from '../../core/paths';
import { type Address, hostToBind, isOwnHost } from './address';
import { Refusal } from './refusal';
import { announceListener, type RunningListener } from './running';
import { Session } from './session';
import { Token } from './token';

/** What a listener serves. */
export interface Service extends Pick<RunningListener, 'kind' | 'name'> {
  /** Serves one client, and resolves when its transport has closed and all that it started has ended. */
  serve(client: Transport): Promise<unknown>;
}

const ROUTE = '/mcp';
const MOST_BODY_BYTES = 16 << 20;
const MOST_SESSIONS = 32;
const MOST_CONNECTIONS = 512;

/** MCP over Streamable HTTP, for whoever holds the token. */
export class Listener {
  private readonly server = createServer((request, response) => void this.answer(request, response));
  private readonly sessions = new Map<string, Session>();
  private readonly serving = new Set<Promise<unknown>>();
  private readonly token: Token;
  private withdraw?: () => void;

  constructor(
    private readonly paths: HubPaths,
    private readonly address: Address,
    private readonly service: Service,
  ) {
    this.token = new Token(paths);
    this.server.maxConnections = MOST_CONNECTIONS;
  }

  /** Returns its URL. */
  async start(): Promise<string> {
    const host = hostToBind(this.address);
    this.token.current();
    await once(this.server.listen(this.address.port, host), 'listening').catch((error) => {
      const cause = hasCode(error, 'EADDRINUSE')
        ? 'it is already in use. Choose another with --port.'
        : messageOf(error);
      throw new Error(`Cannot listen on port ${this.address.port} of ${host}: ${cause}`);
    });
    const { address, family, port } = this.server.address() as AddressInfo;
    const url = `http://${family === 'IPv6' ? `[${address}]` : address}:${port}${ROUTE}`;
    this.withdraw = announceListener(this.paths, { kind: this.service.kind, name: this.service.name, url });
    return url;
  }

  async close(): Promise<void> {
    this.withdraw?.();
    this.server.close();
    await Promise.all([...this.sessions.values()].map((session) => session.close()));
    this.server.closeAllConnections();
    await Promise.all(this.serving);
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      this.admit(request);
      const body = request.method === 'POST' ? await jsonOf(request) : undefined;
      await this.sessionFor(request, body).answer(request, response, body);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else (error instanceof Refusal ? error : new Refusal(500, messageOf(error))).sendTo(response);
    }
  }

  private admit({ headers: { host = '', origin, authorization }, url = '' }: IncomingMessage): void {
    if (!isOwnHost(host, this.address)) throw new Refusal(403, 'The Host header does not name this listener.');
    if (origin !== undefined && origin !== `http://${host}`) throw new Refusal(403, 'Web pages are not served.');
    if (!this.token.isIn(authorization))
      throw new Refusal(401, 'Send "Authorization: Bearer <token>", with what `harness-hub gateway token` prints.');
    if (url.split('?')[0] !== ROUTE) throw new Refusal(404, `The only route is ${ROUTE}.`);
  }

  private sessionFor({ headers }: IncomingMessage, body: unknown): Session {
    const id = headers['mcp-session-id'];
    if (id === undefined && isInitializeRequest(body)) return this.openSession();
    if (id === undefined) throw new Refusal(400, 'Send initialize first, and then its Mcp-Session-Id header.');
    const session = this.sessions.get(String(id));
    if (!session) throw new Refusal(404, 'That session has ended. Send initialize again.');
    return session;
  }

  private openSession(): Session {
    if (this.sessions.size >= MOST_SESSIONS) this.closeLongestIdle();
    // Our own tools would take mail for a client that has left. A gateway's server hears only what its client said.
    const session: Session = new Session(() => this.sessions.delete(session.sessionId), this.service.kind === 'mcp');
    this.sessions.set(session.sessionId, session);
    const served = this.service.serve(session).finally(() => this.serving.delete(served));
    this.serving.add(served);
    return session;
  }

  /** Most clients leave without ending their session, and must not lock the next one out. */
  private closeLongestIdle(): void {
    const idle = [...this.sessions.values()].filter((session) => session.isIdle);
    const [longest] = idle.sort((a, b) => a.lastHeard - b.lastHeard);
    if (!longest) throw new Refusal(503, `All ${MOST_SESSIONS} sessions are in use.`);
    void longest.close();
  }
}

async function jsonOf(request: IncomingMessage): Promise<unknown> {
  const refuseOver = (bytes: number): void => {
    if (bytes <= MOST_BODY_BYTES) return;
    // The rest is discarded, or a client that is still sending would never read the refusal.
    setImmediate(() => request.resume());
    throw new Refusal(413, `The body is over the limit of ${MOST_BODY_BYTES >> 20} MB.`);
  };
  refuseOver(Number(request.headers['content-length'] ?? 0));
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    refuseOver(bytes);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch {
    throw new Refusal(400, 'The body is not JSON.');
  }
}
