import type { MemoryRecord } from '../core/records';
import { oneLine } from '../core/text/text';
import { textHash } from './store/textHash';

/**
 * Names what happened, in terms that are the same whether a hook or a transcript reported it. Those differ in ids,
 * times, tool names, output and how accents are encoded. A session can hold the same essence many times.
 */
export function essenceOf({ harness, session, kind, text, tool }: MemoryRecord): string {
  const files = (tool?.files ?? []).map((file) => file.normalize()).sort();
  const what = tool ? `${tool.action} ${tool.command ?? files.join(' ')}` : text;
  return textHash([harness, session, kind, oneLine(what).normalize()].join('\0')).toString(36);
}
