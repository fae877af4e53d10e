import { type Period, periodsIn } from './dates';
import { termsOf } from './terms';

export interface Query {
  /** Each once. */
  readonly terms: readonly string[];
  readonly periods: readonly Period[];
  readonly asksWhen: boolean;
}

const MOST_TERMS = 48;
const LONGEST_READ = 4000;

/** Of a long prompt both ends count: people ask before or after what they paste. */
export function parseQuery(text: string, now: Date = new Date()): Query {
  const ends =
    text.length > LONGEST_READ ? `${text.slice(0, LONGEST_READ / 2)} ${text.slice(-LONGEST_READ / 2)}` : text;
  const { periods, rest } = periodsIn(ends, now);
  const terms = [...new Set(termsOf(rest))];
  return {
    terms: terms.toSpliced(MOST_TERMS / 2, Math.max(0, terms.length - MOST_TERMS)),
    periods,
    asksWhen: /^\s*(?:when|how long)\b|\b(?:which|what) (?:year|month|day|date)\b/i.test(ends),
  };
}
