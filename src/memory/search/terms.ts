import { stemmer } from 'stemmer';
import { PLAIN_FORMS } from './plainForms';
import { STOP_WORDS } from './stopWords';

/** Scripts that put no spaces between words, or, as Korean does, attach particles to them. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD_CHARACTER = String.raw`[\p{L}\p{N}\p{M}_]`;
const SPACED_WORD = `(?:(?![${UNSPACED}])${WORD_CHARACTER})+`;
/** A run of unspaced script, or words joined as in `user-service` and `config.toml`. */
const CHUNK = new RegExp(`(?:(?=[${UNSPACED}])${WORD_CHARACTER})+|${SPACED_WORD}(?:[-.']${SPACED_WORD})*`, 'gu');
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const ASCII_CHUNK = /\w+(?:[-.']\w+)*/g;
const IDENTIFIER_PART = /\p{Lu}+(?!\p{Ll})\p{M}*|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;

const LONGEST_CHUNK = 100;
const CACHED_CHUNKS = 30_000;
const cache = new Map<string, readonly string[]>();

/** The index terms of a text or a query, in order and with repeats. No character has a special meaning. */
export function termsOf(text: string): string[] {
  const isAscii = !/[^\0-\x7f]/.test(text);
  const terms: string[] = [];
  for (const chunk of (isAscii ? text.match(ASCII_CHUNK) : withoutAccents(text).match(CHUNK)) ?? []) {
    if (!isAscii && STARTS_UNSPACED.test(chunk)) addPairs(chunk, terms);
    else for (const term of cachedTermsOf(chunk.slice(0, LONGEST_CHUNK))) terms.push(term);
  }
  return terms;
}

const LETTERS_WITHOUT_A_DECOMPOSITION: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
};

function withoutAccents(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replace(/[ßæœøłđı]/giu, (letter) => LETTERS_WITHOUT_A_DECOMPOSITION[letter.toLowerCase()] ?? letter)
    .replaceAll('’', "'");
}

/** Overlapping pairs find a word anywhere in the run. A Han character or Hangul syllable can be a word by itself. */
function addPairs(run: string, terms: string[]): void {
  let previous = '';
  for (const character of run) {
    if (previous) terms.push(previous + character);
    if (/[\p{sc=Han}\p{sc=Hangul}]/u.test(character) || character === run) terms.push(character);
    previous = character;
  }
}

function cachedTermsOf(chunk: string): readonly string[] {
  let terms = cache.get(chunk);
  if (!terms) {
    if (cache.size === CACHED_CHUNKS) cache.clear();
    // A slice would keep alive the whole text that it was cut from.
    const copy = Buffer.from(chunk).toString();
    terms = termsOfChunk(copy);
    cache.set(copy, terms);
  }
  return terms;
}

/** Whole and in parts, so that `retryBudget`, `retry_budget` and "the retry budget" all find each other. */
function termsOfChunk(chunk: string): string[] {
  if (STOP_WORDS.has(chunk.toLowerCase())) return [];
  const words = chunk.replace(/'(?:s|re|ll|ve|d|m)$/i, '').split(/[-.']/);
  // A hash or a generated id has no parts worth finding.
  const parts = words.flatMap((word) => (/\d\p{L}+\d/u.test(word) ? [] : (word.match(IDENTIFIER_PART) ?? [])));
  const spellings = [words.join(''), ...words, ...parts].map((word) => word.replaceAll('_', '').toLowerCase());
  return [
    ...new Set(
      spellings.filter((word) => word && !STOP_WORDS.has(word)).map((word) => stemmer(PLAIN_FORMS.get(word) ?? word)),
    ),
  ];
}
