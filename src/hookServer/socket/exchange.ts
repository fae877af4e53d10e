import { connect } from 'node:net';
import type { Machine } from '../../core/machine';
import { findEndpoint } from './endpoint';
import { encodeRequest, type Reply, type Request, readReplies } from './wire';

/** `absent`: no hub listens, or it ended before answering. `silent`: one listens, and did not answer in time. */
export type Answer = Reply | { readonly kind: 'absent' | 'silent' };

interface Manner {
  onItem?(text: string): void;
  /** The wait does not keep the process alive. */
  readonly inBackground?: boolean;
}

/** Sends one request to whichever hub is running. */
export function exchange(
  machine: Machine,
  request: Request,
  patienceMs: number,
  signal?: AbortSignal,
  { onItem, inBackground }: Manner = {},
): Promise<Answer> {
  const endpoint = findEndpoint(machine);
  if (!endpoint || signal?.aborted) return Promise.resolve({ kind: 'absent' });
  return new Promise((resolve) => {
    const socket = connect({ path: endpoint.address, timeout: patienceMs });
    if (inBackground) socket.unref();
    const finish = (answer: Answer): void => {
      signal?.removeEventListener('abort', abandon);
      socket.destroy();
      resolve(answer);
    };
    const abandon = (): void => finish({ kind: 'absent' });
    signal?.addEventListener('abort', abandon);
    socket.on('error', abandon).on('close', abandon);
    socket.on('timeout', () => finish({ kind: 'silent' }));
    readReplies(socket, (reply) => {
      if (reply.kind === 'wait') socket.setTimeout(Number(reply.text) * 1000);
      else if (reply.kind === 'item') onItem?.(reply.text);
      else finish(reply);
    });
    socket.write(encodeRequest({ ...request, header: { ...request.header, secret: endpoint.secret } }));
  });
}
