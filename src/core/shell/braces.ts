import { PastLimit, UNKNOWN } from './value';

/** These take the place of a word's unquoted braces and commas, so that quoted ones stay text. */
const [OPEN, COMMA, CLOSE] = ['\ufdd0', '\ufdd1', '\ufdd2'] as const;
const INNERMOST = /\ufdd0([^\ufdd0\ufdd2]*)\ufdd2/;
const LIMITS = { characters: 4_000_000, range: 30 };

export function withActiveBraces(text: string): string {
  return text.replaceAll('{', OPEN).replaceAll(',', COMMA).replaceAll('}', CLOSE);
}

export function hasActiveBraces(text: string): boolean {
  return text.includes(OPEN);
}

export function withPlainBraces(text: string): string {
  return text.replaceAll(OPEN, '{').replaceAll(COMMA, ',').replaceAll(CLOSE, '}');
}

export function expandBraces(word: string): string[] {
  const words = new Set<string>();
  const pending = [word];
  let work = 0;
  for (let text = pending.pop(); text !== undefined; text = pending.pop()) {
    work += text.length + 20;
    if (work > LIMITS.characters) throw new PastLimit('expands to too many words');
    const match = INNERMOST.exec(text);
    if (!match) {
      words.add(withPlainBraces(text));
      continue;
    }
    const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
    for (const choice of choicesIn(match[1] ?? '').reverse()) pending.push(before + choice + after);
  }
  return [...words];
}

function choicesIn(body: string): string[] {
  if (body.includes(COMMA)) return body.split(COMMA);
  if (!body.includes('..')) return [`{${body}}`];
  const [, first = '', last = ''] = /^(\d+)\.\.(\d+)$/.exec(body) ?? [];
  const length = Number(last) - Number(first) + 1;
  if (!first || !(length >= 1 && length <= LIMITS.range)) return [UNKNOWN];
  return Array.from({ length }, (_, step) => `${Number(first) + step}`.padStart(first.length, '0'));
}
