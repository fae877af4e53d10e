import { MessageChannel } from 'node:worker_threads';

/** Anything smaller is not worth it, and may be a piece of the pool that all small buffers share. */
const LEAST_BYTES = 1 << 20;

/**
 * Gives back the memory of an array that is never used again. The collector would wait for some 64 MB of them, but a
 * buffer that is sent down a closed channel has no owner left.
 */
export function release({ buffer }: ArrayBufferView): void {
  if (buffer.byteLength < LEAST_BYTES) return;
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(undefined, [buffer as ArrayBuffer]);
}
