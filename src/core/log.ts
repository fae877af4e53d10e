import { BoundedFile } from './files/boundedFile';
import type { HubPaths } from './paths';
import { redact } from './text/redact';

export type Log = (message: string) => void;

const ROTATE_AT_BYTES = 1 << 20;
const LONGEST_MESSAGE = 2000;

/** The one log that every process appends to: redacted, bounded, and never the cause of a failure. */
export function openLog(paths: HubPaths, source: string): Log {
  const file = new BoundedFile(paths.log, ROTATE_AT_BYTES);
  return (message) => {
    const text = redact(message)
      .slice(0, LONGEST_MESSAGE)
      .replace(/\p{Cc}+/gu, ' ');
    try {
      file.append([`${new Date().toISOString()} ${source}[${process.pid}] ${text}`]);
    } catch {
      // With a full or read-only disk there is nowhere left to say so.
    }
  };
}
