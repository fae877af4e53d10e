// The only code that loads sql.js. It writes drafts, and the hub's own thread decides what becomes of them.
import { parentPort, workerData } from 'node:worker_threads';
import { isRecord } from '../../core/records';
import { parseStoredLine } from '../../core/storedLine';
import type { Rewrite, Rewritten } from './archivist';
import { readDatabase, writeDatabase } from './database';
import { salvageIndexFile, writeIndexFile } from './indexFile';
import { unpack } from './packedLines';
import { OpenSegment } from './segment';
import { shed } from './shedding';

parentPort?.postMessage(rewrite(workerData));

function rewrite({ source, drop, add, shedding, draft }: Rewrite): Rewritten {
  const segment = new OpenSegment();
  const taken = new Set(drop);
  const { lines, damage } = source ? readIntact(source) : { lines: [], damage: undefined };
  let toShed = shedding?.bulk ?? 0;
  for (const line of lines) {
    const record = parseStoredLine(line);
    if (!isRecord(record) || taken.has(record.id)) continue;
    taken.add(record.id);
    const left = shedding && toShed > 0 ? shed(record, shedding.what) : record;
    const leftLine = left === record ? line : (JSON.stringify(left) ?? '');
    toShed -= line.length - leftLine.length;
    if (left) segment.add(left, leftLine);
  }
  const kept = segment.size;
  for (const line of unpack(add)) segment.add(JSON.parse(line), line);
  writeDatabase(draft.database, segment.lines);
  writeIndexFile(draft.index, segment, draft.database);
  return { kept, damage };
}

function readIntact({ database, index }: NonNullable<Rewrite['source']>): ReturnType<typeof readDatabase> {
  const found = readDatabase(database);
  const hasBadRecord = found.lines.some((line) => !isRecord(parseStoredLine(line)));
  const damage = found.damage ?? (hasBadRecord ? 'some of its records are unreadable' : undefined);
  return damage ? { lines: salvageIndexFile(index).concat(found.lines), damage } : found;
}
