import { type MemoryRecord, RECORD_KINDS } from '../../core/records';

/** A line of one of our own files as an object, or undefined when it is damaged. */
export function parseStoredLine(line: string): object | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

export function isRecord(value: object | undefined): value is MemoryRecord {
  const { id, session, harness, time, text, kind } = (value ?? {}) as MemoryRecord;
  return [id, session, harness, time, text].every((field) => typeof field === 'string') && RECORD_KINDS.includes(kind);
}
