import { oneLine } from '../../core/text';

/**
 * Text from a record, path or config, on one line and safe in a label or notification. VS Code would draw `$(name)` as
 * an icon and make `[text](command:…)` a link; an invisible space before the bracket stops both.
 */
export function literal(text: string): string {
  return oneLine(text).replace(/(?<=[$\]])\(/g, '\u200b(');
}
