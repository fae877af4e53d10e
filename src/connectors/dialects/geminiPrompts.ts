import { join } from 'node:path';
import { unlessFailing } from '../../core/errors';
import { readSmallFile } from '../../core/files/looking';
import { listOf, objectOf, type Payload, textOf } from '../dialect';
import { lastRow, timeOf } from './transcript';

const LARGEST_LOG = 4 << 20;
/** From a prompt's entry in the log to its row in the transcript, with the prompt's hooks in between. */
const LONGEST_SUBMISSION_MS = 60_000;

/**
 * Gemini CLI submits the reason for a held stop like a prompt, with nothing to mark it. But its terminal logs all that
 * is typed, so there a prompt is not the user's if nothing has been logged since the last answer.
 */
export function isUntypedInTerminal({ transcript_path }: Payload): boolean {
  const answer = lastRow(transcript_path, (row) => row.type === 'gemini' || row.type === 'user' || isResumption(row));
  if (answer?.type !== 'gemini') return false;
  const typed = logBeside(textOf(transcript_path));
  if (!(timeOf(typed.at(-1) ?? {}) < timeOf(answer))) return false;
  // `-p` and editors log nothing, so this run of the session must be seen to have had a prompt from a terminal.
  const wasTyped = (row: Payload): boolean => row.type === 'user' && typed.some((entry) => isEntryFor(row, entry));
  return lastRow(transcript_path, (row) => isResumption(row) || wasTyped(row))?.type === 'user';
}

function isResumption({ $set }: Payload): boolean {
  return 'sessionId' in objectOf($set);
}

/** An entry's session id is no guide, as it stays the same after `/clear`. */
function isEntryFor(row: Payload, entry: Payload): boolean {
  const [shown] = listOf(row.displayContent ?? row.content);
  const delay = timeOf(row) - timeOf(entry);
  return shown?.text === entry.message && delay >= 0 && delay < LONGEST_SUBMISSION_MS;
}

function logBeside(transcript: string): Payload[] {
  const log = readSmallFile(join(transcript, '..', '..', 'logs.json'), LARGEST_LOG);
  return listOf(log && unlessFailing(() => JSON.parse(log.toString())));
}
