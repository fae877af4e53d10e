import type { ActivityEvent } from '../activity';
import { BoundedFile } from './boundedFile';
import { isNewer, STATE_FORMAT } from './ownFormat';
import { hasTexts, parseStoredLine } from './storedLine';

/** Events, a line each. Processes of two versions may append at once, so each line names its own format. */
export class EventFile<T extends ActivityEvent> {
  private readonly file: BoundedFile;

  constructor(path: string, mostBytes: number) {
    this.file = new BoundedFile(path, mostBytes);
  }

  append(events: readonly T[]): void {
    this.file.append(events.map(lineOf));
  }

  /** Oldest first, without the lines that are damaged or newer. */
  latest(most: number = Infinity): T[] {
    return this.file
      .lines()
      .slice(-most)
      .flatMap((line) => eventIn<T>(line) ?? []);
  }

  /** Damaged lines go, since nobody can tell whose text they hold. Newer ones stay as they are. */
  rewrite(change: (event: T) => T): void {
    this.file.rewrite((line) => {
      const event = eventIn<T>(line);
      if (event) return lineOf(change(event));
      return isNewer(parseStoredLine(line)) ? line : '';
    });
  }
}

function lineOf(event: ActivityEvent): string {
  return JSON.stringify({ format: STATE_FORMAT, ...event });
}

function eventIn<T>(line: string): T | undefined {
  const { format, ...event } = parseStoredLine<{ format?: number }>(line) ?? {};
  return !isNewer({ format }) && hasTexts(event, 'kind', 'id', 'time') ? (event as T) : undefined;
}
