import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { decoded, objectOf, type Payload, textOf } from '../dialect';

/** Far more than an answer and the bookkeeping after it. A transcript may be hundreds of times as long. */
const TAIL_BYTES = 1 << 20;

/** The last row of a JSON Lines transcript that `isWanted` picks, if it is near the end. */
export function lastRow(path: unknown, isWanted: (row: Payload) => boolean): Payload | undefined {
  const line = tailOf(textOf(path))
    .split('\n')
    .findLast((each) => isWanted(rowOf(each)));
  return line === undefined ? undefined : rowOf(line);
}

/** In milliseconds since the epoch, and NaN where a row or payload has none. */
export function timeOf({ timestamp }: Payload): number {
  return typeof timestamp === 'number' ? timestamp : Date.parse(textOf(timestamp));
}

/** A transcript that cannot be read costs only the answer, not the event. */
function tailOf(path: string): string {
  let descriptor: number | undefined;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return '';
    const tail = Buffer.allocUnsafe(Math.min(stats.size, TAIL_BYTES));
    descriptor = openSync(path, 'r');
    return tail.toString('utf8', 0, readSync(descriptor, tail, 0, tail.length, stats.size - tail.length));
  } catch {
    return '';
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The first line may be cut by the limit, and the last one half written. */
function rowOf(line: string): Payload {
  return objectOf(decoded(line));
}
