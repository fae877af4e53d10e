import { appendFileSync, renameSync, statSync } from 'node:fs';
import type { HubPaths } from './paths';
import { makePrivateFolder, PRIVATE_FILE } from './privateFiles';
import { redact } from './redact';

export type Log = (message: string) => void;

const ROTATE_AT_BYTES = 1 << 20;
const LONGEST_MESSAGE = 2000;

/** The one log that every process appends to: redacted, bounded, and never the cause of a failure. */
export function openLog(paths: HubPaths, source: string): Log {
  return (message) => {
    const text = redact(message)
      .slice(0, LONGEST_MESSAGE)
      .replace(/\p{Cc}+/gu, ' ');
    try {
      makePrivateFolder(paths.root);
      const size = statSync(paths.log, { throwIfNoEntry: false })?.size ?? 0;
      if (size > ROTATE_AT_BYTES) renameSync(paths.log, `${paths.log}.1`);
      appendFileSync(paths.log, `${new Date().toISOString()} ${source}[${process.pid}] ${text}\n`, {
        mode: PRIVATE_FILE,
      });
    } catch {
      // With a full or read-only disk there is nowhere left to say so.
    }
  };
}
