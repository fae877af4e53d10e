// The only code that loads sql.js. It writes drafts, and the hub's own thread decides what becomes of them.
import { parentPort, workerData } from 'node:worker_threads';
import type { FilePair, Rewrite, Rewritten } from './archivist';
import { readDatabase, writeDatabase } from './database';
import { IndexFile, salvageIndexFile, writeIndexFile } from './indexFile';
import { unpack } from './packedLines';
import { release } from './release';
import { OpenSegment } from './segment';
import { Sieve } from './sieve';

parentPort?.postMessage(rewrite(workerData));

function rewrite({ source, drop, add, shedding, draft }: Rewrite): Rewritten {
  let sieve = new Sieve(drop, shedding);
  const damage = source && (readDatabase(source.database, sieve.take) ?? sieve.damage);
  if (damage) {
    sieve = new Sieve(drop, shedding);
    for (const line of salvageIndexFile(source.index)) sieve.take(line);
    readDatabase(source.database, sieve.take);
  }
  const { lines, newRows } = sieve;
  const kept = lines.size;
  for (const line of unpack(add)) lines.push(line);
  release(new Uint8Array(add));
  // Before the index is made, so that the two never need their memory at once.
  writeDatabase(draft.database, lines);

  const segment = new OpenSegment(lines);
  if (source && !damage && !shedding) inherit(segment, source, newRows);
  segment.indexTheRest();
  writeIndexFile(draft.index, segment, draft.database);
  return { kept, damage };
}

/** Finding the records' terms again would be most of the work. */
function inherit(segment: OpenSegment, source: FilePair, newRows: readonly number[]): void {
  const index = IndexFile.open(source.index, source.database);
  if (index?.size === newRows.length) segment.inherit(index.columns, index.packed, newRows);
  index?.close();
}
