import { type MemoryRecord, RECORD_KINDS, type RecordKind } from '../../core/records';

/** What ranking and summaries ask about a record, as bits above its kind, so that they need not read it. */
export const TRAIT = {
  asks: 1 << 2,
  endsInQuestion: 1 << 3,
  saysWhen: 1 << 4,
  pinned: 1 << 5,
  runs: 1 << 6,
  writes: 1 << 7,
  failed: 1 << 8,
  hasOutput: 1 << 9,
} as const;

export const KIND_MASK = 3;
export const KIND = Object.fromEntries(RECORD_KINDS.map((kind, number) => [kind, number])) as Record<
  RecordKind,
  number
>;

const TRAIT_BITS = Object.entries(TRAIT);
const TIME_WORDS =
  /\b(?:yesterday|today|tonight|tomorrow|ago|recently|last|next|week(?:end)?s?|months?|years?|(?:mon|tues|wednes|thurs|fri|satur|sun)day|20\d\d)\b/i;

export function traitsOf({ kind, text, pinned, tool }: MemoryRecord): number {
  const isSpoken = kind !== 'tool';
  const has: Record<keyof typeof TRAIT, unknown> = {
    asks: isSpoken && /[?？](?:\s|$)/.test(text),
    endsInQuestion: isSpoken && /[?？]/.test(text.slice(-1)),
    saysWhen: isSpoken && TIME_WORDS.test(text),
    pinned,
    runs: tool?.action === 'shell',
    writes: tool?.action === 'write',
    failed: tool?.outcome === 'failed',
    hasOutput: !isSpoken && text.includes('\n'),
  };
  return TRAIT_BITS.reduce((bits, [name, bit]) => bits | (has[name as keyof typeof TRAIT] ? bit : 0), KIND[kind]);
}
