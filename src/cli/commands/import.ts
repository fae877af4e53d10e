import { isUtf8 } from 'node:buffer';
import { createReadStream, existsSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { type Line, linesOf } from '../../core/files/lines';
import { oneLine, plural } from '../../core/text/text';
import { describeLeftOut } from '../../hookServer/errands/historyWords';
import { thisCaller, thisHub } from '../thisHub';

type NumberedLine = Required<Line>;

const BATCH = { lines: 1000, bytes: 1 << 20 };
const REASONS_SHOWN = 10;

export async function importFile(
  file: string,
  { json, includeForgotten }: { json?: boolean; includeForgotten?: boolean },
): Promise<void> {
  if (file !== '-' && !existsSync(file))
    throw new Error(oneLine(`There is no file ${file}. To import your harnesses' history, name no file.`));
  const total = { added: 0, duplicates: 0, forgotten: 0, rejected: 0 };
  const reject = ({ number }: Line, reason: string): void => {
    if (total.rejected++ < REASONS_SHOWN) console.error(oneLine(`${file}, line ${number}: ${reason}`));
  };

  for await (const { batch, more } of batchesOf(file === '-' ? process.stdin : createReadStream(file), reject)) {
    const lines = batch.map(({ text }) => text);
    const tally = await thisHub().call('import', { caller: thisCaller(), lines, more, includeForgotten });
    total.added += tally.added;
    total.duplicates += tally.duplicates;
    total.forgotten += tally.forgotten;
    for (const { index, reason } of tally.rejected) reject(batch[index] as NumberedLine, reason);
  }

  const summary = `Added ${plural(total.added, 'record')}; ${describeLeftOut(total)}`;
  console.log(json ? JSON.stringify(total) : summary);
  if (total.rejected > 0) throw new Error(`${plural(total.rejected, 'line')} could not be read.`);
}

async function* batchesOf(
  input: Readable,
  reject: (line: Line, reason: string) => void,
): AsyncGenerator<{ batch: NumberedLine[]; more: boolean }> {
  let batch: NumberedLine[] = [];
  let size = 0;
  // A character for each byte, since decoding would silently replace the letters of another encoding.
  for await (const { number, text } of linesOf(input, BATCH.bytes, 'latin1')) {
    const bytes = Buffer.from(text ?? '', 'latin1');
    const decoded = bytes.toString().trim();
    if (text === undefined) reject({ number }, `longer than ${BATCH.bytes} bytes`);
    else if (!isUtf8(bytes) || bytes.includes(0)) reject({ number }, 'not UTF-8; save the file as UTF-8 text');
    else if (decoded) batch.push({ number, text: decoded });
    size += bytes.length;
    if (batch.length < BATCH.lines && size < BATCH.bytes) continue;
    yield { batch, more: true };
    [batch, size] = [[], 0];
  }
  yield { batch, more: false };
}
