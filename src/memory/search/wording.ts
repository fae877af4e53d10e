import type { MemoryRecord } from '../../core/records';
import { termsOf } from './terms';

const ANNOUNCES_A_CHANGE =
  /\b(?:instead of|no longer|not any ?more|from now on|replac(?:e[sd]?|ing)|supersed|switch(?:ed|ing)|mov(?:ed|ing) (?:to|off|away|from)|migrated|reverted|changed (?:to|from)|dropped|now uses?)\b/i;
const COMPARED_LENGTH = 1200;
const ENOUGH_OPENINGS = 8;

/** A record's words, for comparing it with another's. */
export class Wording {
  private readonly text: string;
  private readonly announcesChange: boolean;
  private cachedOpenings: ReadonlySet<string> | undefined;
  private cachedTerms: ReadonlySet<string> | undefined;

  constructor(private readonly record: MemoryRecord) {
    this.text = record.text.normalize().slice(0, COMPARED_LENGTH);
    this.announcesChange = record.kind !== 'tool' && ANNOUNCES_A_CHANGE.test(this.text);
  }

  isNearly(other: Wording): boolean {
    const lengths = [this.text.length, other.text.length];
    if (this.record.kind !== other.record.kind || Math.min(...lengths) < 0.8 * Math.max(...lengths) - 5) return false;
    return this.mayShareMuchWith(other) && likeness(this.terms, other.terms) >= 0.8;
  }

  /** A replacement that says so: sure enough to leave the older one out. */
  overrules(older: Wording): boolean {
    return this.announcesChange && this.replaces(older);
  }

  /** Whether this, if it is the newer, settles the same matter again. */
  replaces(older: Wording): boolean {
    const areNotes = this.record.kind === 'note' && older.record.kind === 'note';
    if (older.record.kind === 'tool' || !(areNotes || this.announcesChange)) return false;
    if (older.record.kind === 'note' && this.record.kind === 'prompt') return false;
    const shared = sharedBy(this.terms, older.terms);
    const needed = this.announcesChange ? 0.3 : 0.6;
    return shared >= 2 && shared >= needed * Math.min(this.terms.size, older.terms.size);
  }

  private get terms(): ReadonlySet<string> {
    // Runs of one command differ in their timings and counts.
    this.cachedTerms ??= new Set(termsOf(this.record.kind === 'tool' ? this.text.replace(/\d+/g, '') : this.text));
    return this.cachedTerms;
  }

  /** Finding a text's terms is most of the cost of a comparison, and its words' first letters rule out most pairs. */
  private mayShareMuchWith(other: Wording): boolean {
    return this.openings.size < ENOUGH_OPENINGS || likeness(this.openings, other.openings) >= 0.55;
  }

  private get openings(): ReadonlySet<string> {
    this.cachedOpenings ??= new Set(this.text.toLowerCase().match(/\b[a-z]{3}/g));
    return this.cachedOpenings;
  }
}

function sharedBy(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const each of a) if (b.has(each)) shared++;
  return shared;
}

/** Jaccard's index: 1 for equal sets. */
function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = sharedBy(a, b);
  return a.size + b.size === 0 ? 1 : shared / (a.size + b.size - shared);
}
