import { parseStoredLine } from '../../core/files/storedLine';
import { isRecord } from '../../core/records';
import { PackedLines } from './packedLines';
import { secondsOf } from './segment';
import { hourOf, type Shedding, shed } from './shedding';

/** Picks the lines of a database that stay when it is written anew: each id once, less what is dropped or shed. */
export class Sieve {
  readonly lines = new PackedLines();
  /** For each line that it was given, its row in `lines`, or -1. */
  readonly newRows: number[] = [];
  damage: string | undefined;
  private readonly taken: Set<string>;
  private toShed: number;

  constructor(
    drop: readonly string[],
    private readonly shedding?: Shedding,
  ) {
    this.taken = new Set(drop);
    this.toShed = shedding?.bulk ?? 0;
  }

  readonly take = (line: string): void => {
    const left = this.leftOf(line);
    this.newRows.push(left ? this.lines.push(left) : -1);
  };

  private leftOf(line: string): string | undefined {
    const record = parseStoredLine(line);
    if (!isRecord(record)) this.damage = 'some of its records are unreadable';
    if (!isRecord(record) || this.taken.has(record.id)) return undefined;
    this.taken.add(record.id);
    if (!this.shedding || this.toShed <= 0 || hourOf(secondsOf(record)) > this.shedding.lastHour) return line;
    const left = shed(record, this.shedding.what);
    const leftLine = left && JSON.stringify(left);
    this.toShed -= line.length - (leftLine?.length ?? 0);
    return leftLine;
  }
}
