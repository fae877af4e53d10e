import { isKnown } from '../core/shell/value';
import { Inspection } from './inspection';
import type { RuleInForce } from './policy/policy';
import type { RuleId } from './policy/rules';

/** A script's variables come from an environment that is not known, and a look-up would slow its every run. */
const NOT_FOR_SCRIPTS: readonly RuleId[] = ['delete-unset-path', 'unchecked-package'];
/** A test makes its database anew, and a build its output, even where that is committed. */
const ROUTINE_WORK: readonly RuleId[] = ['destroy-database', 'discard-changes'];
const ROUTINE =
  /(?<![a-z])(?:pre|post)?(?:tests?|e2e|ci|bench|coverage|build|compile|bundle|gen|generate|codegen|docs|dev|start)(?![a-z])[^/]*$/i;

/** The judging of a script that was on disk before the call. It reports only a finding whose subject is wholly known. */
export class ScriptInspection extends Inspection {
  constructor(
    private readonly outer: Inspection,
    private readonly name: string,
  ) {
    super(outer.policy, outer.places, outer.hookFiles, outer.until);
    for (const [path, content] of outer.written) this.written.set(path, content);
    for (const precaution of outer.precautions) this.precautions.add(precaution);
  }

  override heeds(rule: RuleId): boolean {
    const isLeftOut = NOT_FOR_SCRIPTS.includes(rule) || (ROUTINE_WORK.includes(rule) && ROUTINE.test(this.name));
    return !isLeftOut && this.outer.heeds(rule);
  }

  override flag(rule: RuleId | RuleInForce, subject: string): void {
    if (isKnown(subject) && (typeof rule !== 'string' || this.heeds(rule)))
      this.outer.flag(rule, `${subject}, in ${this.name}`);
  }

  override later(key: string, check: () => Promise<void>): void {
    this.outer.later(`${this.name} ${key}`, check);
  }
}
