import { clip, oneLine } from '../../core/text/text';
import { termsOf } from './terms';

const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？])|\n+/;

/** The stretch of a text that holds most of the terms, on one line. Sentences for which `skip` is true are left out. */
export function excerptOf(
  text: string,
  terms: readonly string[],
  length: number,
  skip?: (sentence: string) => boolean,
): string {
  const sentences = text
    .split(SENTENCE_END)
    .map(oneLine)
    .filter((sentence) => sentence && !skip?.(sentence));
  const whole = sentences.join(' ');
  if (whole.length <= length) return whole;

  const wanted = new Set(terms);
  const held = sentences.map((sentence) => termsOf(sentence).filter((term) => wanted.has(term)));
  const worthFrom = (first: number): number => {
    const found = new Set(held[first]);
    for (let at = first + 1, used = sentences[first]?.length ?? 0; at < sentences.length; at++) {
      used += sentences[at]?.length ?? 0;
      if (used > length) break;
      for (const term of held[at] ?? []) found.add(term);
    }
    return held[first]?.length ? found.size : 0;
  };
  const worths = sentences.map((_, first) => worthFrom(first));
  const first = worths.indexOf(worths.reduce((most, worth) => Math.max(most, worth)));
  return clip(`${first > 0 ? '… ' : ''}${sentences.slice(first).join(' ')}`, length);
}
