import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { oneLine, plural } from '../../core/text';
import { thisCaller, thisHub } from '../thisHub';

interface NumberedLine {
  readonly number: number;
  readonly text: string;
}

const BATCH = { lines: 1000, characters: 1 << 20 };
const REASONS_SHOWN = 10;

export async function importFile(file: string, { json }: { json?: boolean }): Promise<void> {
  const total = { added: 0, duplicates: 0, rejected: 0 };
  const reject = ({ number }: NumberedLine, reason: string): void => {
    if (total.rejected++ < REASONS_SHOWN) console.error(oneLine(`${file}, line ${number}: ${reason}`));
  };

  for await (const { batch, more } of batchesOf(file === '-' ? process.stdin : createReadStream(file), reject)) {
    const tally = await thisHub().call('import', { caller: thisCaller(), lines: batch.map(({ text }) => text), more });
    total.added += tally.added;
    total.duplicates += tally.duplicates;
    for (const { index, reason } of tally.rejected) reject(batch[index] as NumberedLine, reason);
  }

  const summary = `Added ${plural(total.added, 'record')}; ${total.duplicates} already there or forgotten.`;
  console.log(json ? JSON.stringify(total) : summary);
  if (total.rejected > 0) throw new Error(`${plural(total.rejected, 'line')} could not be read.`);
}

async function* batchesOf(
  input: NodeJS.ReadableStream,
  reject: (line: NumberedLine, reason: string) => void,
): AsyncGenerator<{ batch: NumberedLine[]; more: boolean }> {
  let batch: NumberedLine[] = [];
  let [number, characters] = [0, 0];
  for await (const written of createInterface({ input, crlfDelay: Infinity })) {
    // Trimming also takes off a byte order mark.
    const line = { number: ++number, text: written.trim() };
    if (line.text.length > BATCH.characters) reject(line, `longer than ${BATCH.characters} characters`);
    else if (line.text) batch.push(line);
    characters += line.text.length;
    if (batch.length < BATCH.lines && characters < BATCH.characters) continue;
    yield { batch, more: true };
    [batch, characters] = [[], 0];
  }
  yield { batch, more: false };
}
