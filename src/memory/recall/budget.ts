import { recallBlock } from '../../core/text/recallBlock';
import type { RecalledLine } from '../store/recallLog';

/** On the high side for every model's tokenizer: ids and code are denser than prose, and other scripts denser still. */
export function tokensIn(text: string): number {
  const ascii = text.replace(/[^\0-\x7f]/g, '').length;
  return Math.ceil(ascii / 3.3 + (text.length - ascii) * 1.1);
}

export function blockOf(lines: readonly RecalledLine[]): string {
  return lines.length > 0 ? recallBlock(lines.map(({ text }) => text)) : '';
}

/** The lines that fit in a block of this many tokens. One that does not fit leaves room for a shorter one. */
export function fitting(lines: readonly RecalledLine[], tokens: number): RecalledLine[] {
  const kept: RecalledLine[] = [];
  for (const line of lines) if (tokensIn(blockOf([...kept, line])) <= tokens) kept.push(line);
  return kept;
}

/** How many characters of this text make about that many tokens. */
export function lengthFor(text: string, tokens: number): number {
  const sample = text.slice(0, 1000);
  return Math.floor((tokens * sample.length) / (tokensIn(sample) || 1));
}
