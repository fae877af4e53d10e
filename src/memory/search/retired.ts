import { COMMON_TERMS } from './commonWords';
import { termsOf } from './terms';

const THING = String.raw`((?:[^\s,;:]+ ){0,3}[^\s,;:]+)`;
const GIVES_UP = new RegExp(
  String.raw`\b(?:instead of|rather than|no longer|replac(?:e[sd]?|ing)|supersedes?|(?:mov|switch|migrat)(?:e[sd]?|ing)? (?:\S+ ){0,3}?(?:from|off)|stop(?:ped)? using|drop(?:ped|ping)?|revert(?:ed|ing)?|ditch(?:ed|ing)?) ${THING}`,
  'gi',
);
/** What follows one of these is the new thing, or another matter. */
const END_OF_THING = /[.!?](?: |$)| (?:with|by|to|as|for|and|but|because|so|since|in|on)(?: |$)/;

/** The terms of what a text says is given up, as "Redis" in "we moved off Redis". */
export function retiredTermsOf(text: string): string[] {
  const things = [...text.matchAll(GIVES_UP)].map(([, thing = '']) => thing.split(END_OF_THING, 1)[0] ?? '');
  return things.flatMap(termsOf).filter((term) => !COMMON_TERMS.has(term));
}
