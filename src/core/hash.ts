import { createHash } from 'node:crypto';

/** A short, stable name for the given parts: 64 bits in 13 letters and digits. */
export function shortHash(...parts: string[]): string {
  return createHash('sha256').update(parts.join('\0')).digest().readBigUInt64BE().toString(36).padStart(13, '0');
}
