import type { MemoryRecord } from '../core/records';
import { age, clip, oneLine } from '../core/text/text';

type Labelled = Pick<MemoryRecord, 'id' | 'harness' | 'time' | 'branch' | 'personal' | 'author'> & {
  readonly kind: string;
};

const LONGEST_NAME = 60;

/** Says where a record is from, as in `[0k3f…] note, codex, 2 days ago, on main`. */
export function labelOf({ id, kind, harness, time, branch, personal, author }: Labelled): string {
  // An author's name is anybody's text, so it keeps nothing that could end the label or start another.
  const whose = author ? `team ${kind} by ${author.replace(/[^\p{L}\p{M}\d .'@_-]/gu, '')}` : kind;
  const facts = [personal ? `personal ${kind}` : whose, harness, age(time), branch && `on ${branch}`];
  return oneLine(`[${id}] ${facts.flatMap((fact) => (fact ? clip(fact, LONGEST_NAME) : [])).join(', ')}`);
}
