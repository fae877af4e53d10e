import type { Socket } from 'node:net';

/**
 * One request and its answer per connection, in frames that a few lines of Perl can speak.
 *
 *   request: `HUB1 <header bytes> <body bytes>\n`, the header as NUL-separated `name=value`, the body
 *   reply:   `<kind> <bytes>\n`, the bytes; any number of `wait` and `item` frames, then one of another kind
 */
export interface Request {
  readonly header: Header;
  readonly body: Buffer;
}

/** Always `id` and `version`. A hook has `harness`, `event`, `sent` and `env.<NAME>`; a call has `method`. */
export type Header = Readonly<Record<string, string | undefined>>;

export interface Reply {
  /**
   * `wait` holds the seconds until the next frame. `item` is one piece of a stream, which no hook gets. `outdated` says
   * that the sender is newer than the hub.
   */
  readonly kind: 'ok' | 'error' | 'wait' | 'item' | 'outdated';
  readonly text: string;
}

export const MAX_BODY_BYTES = 16 << 20;
const MAX_HEADER_BYTES = 1 << 20;
const MAX_FIRST_LINE_BYTES = 40;

export function encodeRequest({ header, body }: Request): Buffer {
  const fields = Object.entries(header).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
  const packed = Buffer.from(fields.join('\0'));
  return Buffer.concat([Buffer.from(`HUB1 ${packed.length} ${body.length}\n`), packed, body]);
}

export function encodeReply({ kind, text }: Reply): string {
  return `${kind} ${Buffer.byteLength(text)}\n${text}`;
}

type Source = Pick<Socket, 'on' | 'destroy'>;

/** Calls back with each whole request. Anything else ends the connection. */
export function readRequests(source: Source, onRequest: (request: Request) => void): void {
  readFrames(source, (line) => {
    const [headerBytes = NaN, bodyBytes = NaN] = /^HUB1 (\d+) (\d+)$/.exec(line)?.slice(1).map(Number) ?? [];
    if (!(headerBytes <= MAX_HEADER_BYTES && bodyBytes <= MAX_BODY_BYTES)) return undefined;
    return {
      bytes: headerBytes + bodyBytes,
      take: (frame) =>
        onRequest({ header: parseHeader(frame.subarray(0, headerBytes)), body: frame.subarray(headerBytes) }),
    };
  });
}

export function readReplies(source: Source, onReply: (reply: Reply) => void): void {
  readFrames(source, (line) => {
    const [, kind, bytes] = /^(ok|error|wait|item|outdated) (\d+)$/.exec(line) ?? [];
    if (!kind) return undefined;
    return { bytes: Number(bytes), take: (frame) => onReply({ kind: kind as Reply['kind'], text: frame.toString() }) };
  });
}

function parseHeader(packed: Buffer): Header {
  const fields = packed.toString().split('\0');
  return Object.fromEntries(fields.map((field) => field.split(/=(.*)/s, 2)));
}

interface ExpectedFrame {
  readonly bytes: number;
  take(frame: Buffer): void;
}

function readFrames(source: Source, expect: (firstLine: string) => ExpectedFrame | undefined): void {
  let chunks: Buffer[] = [];
  let buffered = 0;
  let frame: ExpectedFrame | undefined;

  const consume = (bytes: number): Buffer => {
    const all = Buffer.concat(chunks);
    chunks = [all.subarray(bytes)];
    buffered -= bytes;
    return all.subarray(0, bytes);
  };

  source.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    buffered += chunk.length;
    for (;;) {
      if (!frame) {
        const end = Buffer.concat(chunks, Math.min(buffered, MAX_FIRST_LINE_BYTES)).indexOf('\n');
        if (end < 0 && buffered < MAX_FIRST_LINE_BYTES) return;
        frame = expect(consume(end + 1).toString('latin1', 0, Math.max(end, 0)));
        if (!frame) return void source.destroy();
      }
      if (buffered < frame.bytes) return;
      frame.take(consume(frame.bytes));
      frame = undefined;
    }
  });
}
