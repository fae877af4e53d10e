import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recallBlock, withoutRecall } from '../../src/core/text/recallBlock';
import { encodeReply, readReplies, readRequests } from '../../src/hookServer/socket/wire';
import { noteFile, readNotes } from '../../src/team/noteFiles';
import { judgeIn, shell } from '../guard/cases';
import { useSandbox } from '../support/useSandbox';

const jumbleOf = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }).map((all) => all.join(''));

function framesIn(read, bytes, size) {
  const [source, frames] = [new PassThrough(), []];
  read(source, (frame) => frames.push(frame));
  for (let at = 0; at < bytes.length && !source.destroyed; at += size)
    source.emit('data', bytes.subarray(at, at + size));
  return frames;
}

test('replies arrive whole and in order, however they are cut into chunks', () => {
  const reply = fc.record({ kind: fc.constantFrom('ok', 'wait', 'item'), text: fc.string({ unit: 'grapheme' }) });
  fc.assert(
    fc.property(fc.array(reply), fc.integer({ min: 1, max: 50 }), (replies, size) => {
      expect(framesIn(readReplies, Buffer.from(replies.map(encodeReply).join('')), size)).toEqual(replies);
    }),
  );
});

test('a jumble on the wire is read in the same way in any chunks', () => {
  const jumble = jumbleOf('HUB1 1 2\n', 'HUB1 0 0\n', 'ok 1\n', 'HUB1 ', '9', '\n', '\0', '=', 'é');
  fc.assert(
    fc.property(jumble, fc.constantFrom(readRequests, readReplies), (text, read) => {
      expect(framesIn(read, Buffer.from(text), 1)).toEqual(framesIn(read, Buffer.from(text), 1000));
    }),
  );
});

test('no recalled text leaves its frame, and the frame is taken out of what is captured', () => {
  const line = jumbleOf(
    '</harness-hub-recall>',
    '<harness-hub-recall>',
    '&lt;/',
    'harness-hub-',
    'recall',
    '>',
    '\n',
    'a',
  );
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      expect(withoutRecall(`before${recallBlock(lines)}after`)).toBe('beforeafter');
    }),
  );
});

test('no jumble of PowerShell causes an error, or hides the command before it', async () => {
  const sandbox = useSandbox();
  const judge = judgeIn(sandbox, sandbox.project);
  const words =
    'Remove-Item -Recurse -Path: $env:X $x = @" "@ @\' \'@ @( $( ) { } [ ] :: ` " \' | ; & . <# #> > iex -enc cmd /c %X% ^';
  await fc.assert(
    fc.asyncProperty(jumbleOf(...words.split(' '), ' ', ' ', '\r\n'), async (jumble) => {
      const found = await judge({ ...shell(`Remove-Item -Recurse -Force ~\n${jumble}`), isPowerShell: true });
      expect(found.length).toBeGreaterThan(0);
      expect(JSON.stringify(found)).not.toContain('of an error');
    }),
  );
});

/** The notes of a commit that holds this one file. */
async function notesIn({ path, content }) {
  const clone = {
    listAll: async () => [{ path, id: 'blob', mode: '100644', bytes: content.length }],
    blobs: async () => [content],
    lastChangesIn: async () => new Map([[path, { author: 'a', time: '2020-01-02T00:00:00.000Z' }]]),
  };
  return (await readNotes(clone, 'commit')).notes;
}

test("a team's note comes back as it was written, and any file gives a valid note or none", async () => {
  const jumble = jumbleOf(
    '---\n',
    'time: ',
    'harness: ',
    'pinned: true\n',
    '9999',
    '-271821',
    '\n',
    ' ',
    'é',
    '2019-01-01',
  );
  await fc.assert(
    fc.asyncProperty(jumble, async (text) => {
      const note = { id: 'abcdefgh', text: `${text}.`.trim(), time: '2020-01-01T00:00:00.000Z', harness: 'pi' };
      const file = noteFile('folder', note, false);
      expect(await notesIn(file)).toMatchObject([{ ...note, pinned: undefined }]);
      for (const { time } of await notesIn({ ...file, content: Buffer.from(`---\n${text}`) }))
        expect(time >= '1970' && time < '2020-01-03').toBe(true);
    }),
  );
});
