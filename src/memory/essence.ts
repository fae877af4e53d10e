import type { MemoryRecord } from '../core/records';
import { oneLine } from '../core/text';
import { textHash } from './store/textHash';

/**
 * Names what happened, in terms that are the same whether a hook or a transcript reported it. Those differ in ids,
 * times, tool names and output. A session can hold the same essence many times.
 */
export function essenceOf({ harness, session, kind, text, tool }: MemoryRecord): string {
  const what = tool ? `${tool.action} ${tool.command ?? tool.files?.toSorted().join(' ') ?? ''}` : text;
  return textHash([harness, session, kind, oneLine(what)].join('\0')).toString(36);
}
