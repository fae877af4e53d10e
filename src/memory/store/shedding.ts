import type { MemoryRecord } from '../../core/records';
import { KIND, KIND_MASK, TRAIT } from './traits';

/** What the size cap drops, in this order. Notes are never dropped. */
export const SHED_FIRST_TO_LAST = ['tool output', 'turns'] as const;
export type Sheddable = (typeof SHED_FIRST_TO_LAST)[number];

/** An order to drop about this much from a database, and nothing that is newer than `lastHour`. */
export interface Shedding {
  readonly what: Sheddable;
  /** In characters of records. */
  readonly bulk: number;
  readonly lastHour: number;
}

/** The bulk of one database's records of one hour that hold something to shed. */
export interface Stock {
  readonly volume: number;
  readonly hour: number;
  readonly bulk: number;
}

export function hourOf(seconds: number): number {
  return Math.floor(seconds / 3600);
}

export function canShed(traits: number, what: Sheddable): boolean {
  return what === 'turns' ? (traits & KIND_MASK) !== KIND.note : (traits & TRAIT.hasOutput) !== 0;
}

/** What is left of a record once `what` is dropped: itself, a shorter one, or nothing. */
export function shed(record: MemoryRecord, what: Sheddable): MemoryRecord | undefined {
  if (record.kind === 'note') return record;
  if (what === 'turns') return undefined;
  const headingEnd = record.kind === 'tool' ? record.text.indexOf('\n') : -1;
  return headingEnd < 0 ? record : { ...record, text: record.text.slice(0, headingEnd) };
}
