import type { Readable, Writable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { linesOf } from '../../core/files/lines';
import { isFields, MOST_MESSAGE_BYTES, stringsIn } from '../messages';

/** The line that a message came as. Writing it anew would round numbers beyond 2^53. */
const sources = new WeakMap<object, string>();

/**
 * MCP's stdio framing. The SDK's own drops a batch, or a message with a member that it does not know, and the sender
 * then waits for ever. This one hands on any JSON value.
 */
export class LineTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  /** A line cannot be read as JSON. */
  onunreadable?: (line: string) => void;
  /** The input has ended or failed, and all of it has been handed on. */
  onend?: () => void;
  /** A line is too long, so there is no telling which request it was or answered. */
  onerror?: (error: Error) => void;

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
  ) {}

  async start(): Promise<void> {
    const end = (): void => this.onend?.();
    this.read().then(end, end);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const line = sources.get(message) ?? JSON.stringify(message);
    await new Promise((written) => this.output.write(`${line}\n`, written));
  }

  async close(): Promise<void> {
    this.input.destroy();
    this.onclose?.();
  }

  private async read(): Promise<void> {
    for await (const { text } of linesOf(this.input, MOST_MESSAGE_BYTES)) {
      if (text !== undefined) this.take(text);
      else this.onerror?.(new Error(`sent a message over the limit of ${MOST_MESSAGE_BYTES >> 20} MB`));
    }
  }

  private take(line: string): void {
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      this.onunreadable?.(line);
      return;
    }
    if (isFields(value) && readsOneWay(line, value)) sources.set(value, line);
    for (const message of Array.isArray(value) && value.length > 0 ? value : [value]) this.onmessage?.(message);
  }
}

/** Another reader may take the first of two equal keys, and see another message. A key that was dropped leaves spare quotes. */
function readsOneWay(line: string, value: unknown): boolean {
  let quotes = 0;
  for (const marks = /["\\]/g; marks.test(line); ) {
    if (line[marks.lastIndex - 1] === '"') quotes++;
    else marks.lastIndex++;
  }
  return quotes === 2 * stringsIn(value).length;
}
