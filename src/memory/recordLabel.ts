import type { MemoryRecord } from '../core/records';
import { age, oneLine } from '../core/text';

/** Says where a record is from, as in `[0k3f…] note, codex, 2 days ago, on main`. */
export function labelOf({ id, kind, harness, time, branch }: MemoryRecord): string {
  return oneLine(`[${id}] ${[kind, harness, age(time), branch && `on ${branch}`].filter(Boolean).join(', ')}`);
}
