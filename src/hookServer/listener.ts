import { timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { HubClosing, messageOf } from '../core/errors';
import type { Endpoint } from './endpoint';
import { encodeReply, type Reply, type Request, readRequests } from './wire';

/** `wait` asks the sender for that many more seconds; 0 means for as long as the hub lives. */
export type RequestHandler = (request: Request, wait: (seconds: number) => void) => Reply | Promise<Reply>;

const SILENT_SENDER_MS = 30_000;

export interface Listener {
  /** Takes no more requests. Those already taken can still be answered. */
  stopListening(): void;
  hangUp(): void;
}

export async function listen(endpoint: Endpoint, handle: RequestHandler): Promise<Listener> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
    // A sender that has given up needs no answer.
    socket.on('error', () => {});
    socket.setTimeout(SILENT_SENDER_MS, () => socket.destroy());
    readRequests(socket, (request) => {
      socket.setTimeout(0);
      if (server.listening && isAllowed(request, endpoint)) void answer(socket, request, handle);
      else socket.destroy();
    });
  });
  await once(server.listen(endpoint.address), 'listening');
  return {
    stopListening: () => server.close(),
    hangUp: () => {
      for (const socket of sockets) socket.destroySoon();
    },
  };
}

async function answer(socket: Socket, request: Request, handle: RequestHandler): Promise<void> {
  try {
    const reply = await handle(request, (seconds) => socket.write(encodeReply({ kind: 'wait', text: `${seconds}` })));
    socket.end(encodeReply(reply));
  } catch (error) {
    // With no answer at all, the sender tries the next hub.
    if (error instanceof HubClosing) socket.destroy();
    else socket.end(encodeReply({ kind: 'error', text: messageOf(error) }));
  }
}

function isAllowed({ header }: Request, { secret }: Endpoint): boolean {
  if (secret === undefined) return true;
  const [given, wanted] = [Buffer.from(header.secret ?? ''), Buffer.from(secret)];
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}
