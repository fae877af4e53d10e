import type { MemoryRecord } from '../core/records';
import { age, clip, oneLine } from '../core/text';

type Labelled = Pick<MemoryRecord, 'id' | 'harness' | 'time' | 'branch' | 'personal'> & { readonly kind: string };

const LONGEST_NAME = 60;

/** Says where a record is from, as in `[0k3f…] note, codex, 2 days ago, on main`. */
export function labelOf({ id, kind, harness, time, branch, personal }: Labelled): string {
  const facts = [personal ? `personal ${kind}` : kind, harness, age(time), branch && `on ${branch}`];
  return oneLine(`[${id}] ${facts.flatMap((fact) => (fact ? clip(fact, LONGEST_NAME) : [])).join(', ')}`);
}
