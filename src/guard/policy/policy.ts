import type { Finding } from '../../core/findings';
import { shortHash } from '../../core/hash';
import type { CustomRule, GuardSettings } from '../../core/settings/settings';
import { UNKNOWN, UNSET } from '../../core/shell/value';
import { sanitize } from '../../core/text/sanitize';
import { oneLine } from '../../core/text/text';
import type { ProjectPolicy } from './projectFile';
import { RULES, type Rule } from './rules';

export interface RuleInForce extends Rule {
  readonly id: string;
  /** What it matches, unless it is built in. */
  readonly patterns?: CustomRule;
}

const STRICTNESS = { off: 0, ask: 1, deny: 2 };
const LONGEST_SUBJECT = 300;

/** The user's settings, tightened by a project's file and a team's rule packs. */
export class Policy {
  readonly custom: readonly RuleInForce[];

  constructor(
    readonly settings: GuardSettings,
    private readonly tighteners: readonly ProjectPolicy[],
  ) {
    // Each stands by itself, so a project cannot replace a rule by taking its id.
    this.custom = [...settings.custom, ...tighteners.flatMap(({ custom = [] }) => custom)].map((patterns) => {
      const { id, verdict = 'ask', reason = 'A custom rule matches {}.', saferWay = '' } = patterns;
      return { ...this.inForce(id, { verdict, reason: oneLine(reason), saferWay: oneLine(saferWay) }), patterns };
    });
  }

  get rules(): RuleInForce[] {
    return [...Object.entries(RULES).map(([id, rule]) => this.inForce(id, rule)), ...this.custom];
  }

  /** Undefined where the rule is off, or the user has let this subject pass. */
  finding(rule: keyof typeof RULES | RuleInForce, about: string): Finding | undefined {
    const { id, verdict, reason, saferWay } = typeof rule === 'string' ? this.inForce(rule, RULES[rule]) : rule;
    const subject = subjectOf(about);
    if (verdict === 'off' || this.settings.allow.some((each) => each.rule === id && each.subject === subject))
      return undefined;
    return { rule: id, verdict, reason: reason.replace('{}', () => subject), saferWay, subject };
  }

  private inForce(id: string, rule: Rule): RuleInForce {
    const chosen = Object.hasOwn(this.settings.rules, id) ? (this.settings.rules[id] ?? rule.verdict) : rule.verdict;
    const verdict = this.tighteners
      .map(({ rules }) => rules?.[id] ?? 'off')
      .reduce((strictest, least) => (STRICTNESS[least] > STRICTNESS[strictest] ? least : strictest), chosen);
    return { ...rule, id, verdict };
  }
}

/** One that had to be cut ends in a hash, so that allowing it allows no other. */
function subjectOf(about: string): string {
  // A tag that hides text from memory must not hide it from whoever approves the call.
  const plain = about
    .replaceAll(UNKNOWN, '…')
    .replaceAll(UNSET, '…')
    .replace(/<(?=\/?private>)/gi, '‹');
  const subject = oneLine(sanitize(plain, LONGEST_SUBJECT));
  return about.length > LONGEST_SUBJECT ? `${subject} #${shortHash(about)}` : subject;
}
