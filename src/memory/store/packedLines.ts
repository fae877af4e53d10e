import { release } from './release';

/** Lines of text in one buffer. As strings they would make the heap grow to several times their size. */
export class PackedLines {
  /** Where each line starts, and then where the next would. */
  readonly starts = [0];
  private buffer = Buffer.alloc(1024);

  get size(): number {
    return this.starts.length - 1;
  }

  /** All of them, each with a line end. */
  get bytes(): Buffer {
    return this.buffer.subarray(0, this.starts.at(-1));
  }

  /** Returns the line's row. */
  push(line: string): number {
    const start = this.starts.at(-1) as number;
    const end = start + Buffer.byteLength(line) + 1;
    if (end > this.buffer.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(end, 4 * this.buffer.length));
      this.buffer.copy(larger, 0, 0, start);
      release(this.buffer);
      this.buffer = larger;
    }
    this.buffer.write(`${line}\n`, start);
    return this.starts.push(end) - 2;
  }

  at(row: number): string {
    return this.buffer.toString('utf8', this.starts[row], (this.starts[row + 1] as number) - 1);
  }

  /** With the line end. */
  lengthAt(row: number): number {
    return (this.starts[row + 1] as number) - (this.starts[row] as number);
  }

  /** A copy of these rows that can be handed to another thread, which reads it with `unpack`. */
  pack(rows: readonly number[]): ArrayBuffer {
    const packed = new Uint8Array(rows.reduce((sum, row) => sum + this.lengthAt(row), 0));
    let used = 0;
    for (const row of rows) used += this.buffer.copy(packed, used, this.starts[row], this.starts[row + 1]);
    return packed.buffer;
  }

  *[Symbol.iterator](): Generator<string> {
    for (let row = 0; row < this.size; row++) yield this.at(row);
  }
}

export function* unpack(packed: ArrayBuffer): Generator<string> {
  const bytes = Buffer.from(packed);
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf('\n', start);
    yield bytes.toString('utf8', start, end);
  }
}
