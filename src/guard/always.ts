import type { Finding } from '../core/findings';
import type { RuleId } from './policy/rules';

/** An ellipsis stands for what the guard could not know, unless a hash follows: then the subject was only cut. */
const PARTLY_UNKNOWN = /…(?!.* #\w+$)/;

/** Whether "Always" may keep these. A subject that does not say what the call does would let any such call pass. */
export function canBeKept(findings: readonly Finding[]): boolean {
  const isVague = ({ rule, subject }: Finding): boolean =>
    rule === ('not-judged' satisfies RuleId) || PARTLY_UNKNOWN.test(subject);
  return findings.length > 0 && !findings.some(isVague);
}
