import { timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { HubClosing, messageOf } from '../../core/errors';
import type { Endpoint } from './endpoint';
import { encodeReply, type Reply, type Request, readRequests } from './wire';

export type RequestHandler = (request: Request, sender: Sender) => Reply | Promise<Reply>;

/** The other end of a request that has not been answered yet. */
export interface Sender {
  /** Asks it for that many more seconds; 0 means for as long as the hub lives. */
  wait(seconds: number): void;
  /** Sends one piece of a stream. */
  send(item: unknown): void;
  /** Calls back if it turns out not to have got its answer. */
  onUnheard(undo: () => void): void;
  /** Aborts when it hangs up. */
  readonly signal: AbortSignal;
}

const SILENT_SENDER_MS = 30_000;
/** A follower that has stopped reading is dropped. It connects again and says where it was. */
const MOST_UNREAD_BYTES = 16 << 20;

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
  const undos: (() => void)[] = [];
  const undoAll = (): void => {
    // One that fails, as on a full disk, must not end the hub.
    for (const undo of undos)
      Promise.resolve()
        .then(undo)
        .catch(() => {});
  };
  try {
    const reply = await handle(request, senderAt(socket, undos));
    socket.write(encodeReply(reply), (error) => error && undoAll());
    socket.end();
  } catch (error) {
    undoAll();
    // With no answer at all, the sender tries the next hub.
    if (error instanceof HubClosing) socket.destroy();
    else socket.end(encodeReply({ kind: 'error', text: messageOf(error) }));
  }
}

function senderAt(socket: Socket, undos: (() => void)[]): Sender {
  const gone = new AbortController();
  // With a reason, no error and no stack trace is made for every hook.
  socket.once('close', () => gone.abort('closed'));
  return {
    wait: (seconds) => socket.write(encodeReply({ kind: 'wait', text: `${seconds}` })),
    send(item): void {
      if (socket.writableLength > MOST_UNREAD_BYTES) socket.destroy();
      else socket.write(encodeReply({ kind: 'item', text: JSON.stringify(item) }));
    },
    onUnheard: (undo) => undos.push(undo),
    signal: gone.signal,
  };
}

function isAllowed({ header }: Request, { secret }: Endpoint): boolean {
  if (secret === undefined) return true;
  const [given, wanted] = [Buffer.from(header.secret ?? ''), Buffer.from(secret)];
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}
