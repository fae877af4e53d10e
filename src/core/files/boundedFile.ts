import { appendFileSync, closeSync, fstatSync, openSync, readFileSync, readSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { unlessMissing } from '../errors';
import { makePrivateFolder, PRIVATE_FILE, writePrivateFile } from './privateFiles';

/** Lines that any process may append to. When the file is full it becomes `<file>.1`, in place of the one before. */
export class BoundedFile {
  constructor(
    private readonly file: string,
    private readonly mostBytes: number,
  ) {}

  append(lines: readonly string[]): void {
    const size = statSync(this.file, { throwIfNoEntry: false })?.size;
    if (size === undefined) makePrivateFolder(dirname(this.file));
    else if (size > this.mostBytes) unlessMissing(() => renameSync(this.file, `${this.file}.1`));
    const descriptor = openSync(this.file, 'a+', PRIVATE_FILE);
    try {
      appendFileSync(descriptor, `${endsMidLine(descriptor) ? '\n' : ''}${lines.join('\n')}\n`);
    } finally {
      closeSync(descriptor);
    }
  }

  /** Oldest first. */
  lines(): string[] {
    return this.parts.flatMap(linesIn);
  }

  rewrite(change: (line: string) => string): void {
    for (const part of this.parts) {
      const lines = linesIn(part);
      const changed = lines.map(change);
      if (changed.some((line, at) => line !== lines[at])) writePrivateFile(part, `${changed.join('\n')}\n`);
    }
  }

  private get parts(): string[] {
    return [`${this.file}.1`, this.file];
  }
}

/** A full disk or a crash leaves half a line, which must not spoil the next. */
function endsMidLine(descriptor: number): boolean {
  const [{ size }, last] = [fstatSync(descriptor), Buffer.alloc(1)];
  return size > 0 && readSync(descriptor, last, 0, 1, size - 1) === 1 && last.toString() !== '\n';
}

function linesIn(file: string): string[] {
  return (unlessMissing(() => readFileSync(file, 'utf8')) ?? '').split('\n').filter(Boolean);
}
