import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeRequest, readRequests } from '../../src/hookServer/socket/wire';

function read(chunks) {
  const [source, requests] = [new PassThrough(), []];
  readRequests(source, (request) => requests.push(request));
  for (const chunk of chunks) if (!source.destroyed) source.emit('data', chunk);
  return { requests, refused: source.destroyed };
}

test('a request arrives whole however it is cut into chunks', () => {
  const value = fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('\0'));
  const header = fc.dictionary(fc.stringMatching(/^[a-z.]+$/), value, { minKeys: 1, noNullPrototype: true });
  fc.assert(
    fc.property(header, fc.uint8Array(), fc.integer({ min: 1, max: 50 }), (header, bytes, size) => {
      const request = { header, body: Buffer.from(bytes) };
      const sent = encodeRequest(request);
      const chunks = Array.from({ length: Math.ceil(sent.length / size) }, (_, at) =>
        sent.subarray(at * size, (at + 1) * size),
      );
      expect(read(chunks)).toEqual({ requests: [request], refused: false });
    }),
  );
});

test.each(['GET / HTTP/1.1\r\n\r\n', 'HUB1 1 99999999999\n', 'HUB1 -1 0\n', 'x'.repeat(100)])(
  'open local API: %j is refused at once',
  (text) => {
    expect(read([Buffer.from(text)])).toEqual({ requests: [], refused: true });
  },
);
