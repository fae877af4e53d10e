import { clip, oneLine } from '../../core/text/text';

/**
 * Text from a record, path or config, on one line and safe in a label or notification. VS Code would draw `$(name)` as
 * an icon and make `[text](command:…)` a link; an invisible space before the bracket stops both.
 */
export function literal(text: string): string {
  return oneLine(text).replace(/(?<=[$\]])\(/g, '\u200b(');
}

const UNSEEN = /(?![ \n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** Spells out each character that draws nothing, passes for a space or turns the text around. */
export function revealed(text: string): string {
  return text.replace(UNSEEN, (unseen) => `⟨U+${unseen.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`);
}

/** The start of such text on one line, with its line breaks marked. */
export function glimpse(text: string, limit: number): string {
  return clip(revealed(text.slice(0, limit + 1)).replaceAll('\n', ' ⏎ '), limit);
}
