import type { Finding } from '../core/findings';
import type { HookFiles } from '../core/hookFiles';
import { PastLimit, type Value } from '../core/shell/value';
import type { Places } from './files/places';
import type { Policy, RuleInForce } from './policy/policy';
import type { RuleId } from './policy/rules';

/** The time that is left for the verdict to reach the harness. */
const MARGIN_MS = 100;
const MOST_FINDINGS = 200;

/** The judging of one call: what has been found, and what the call would have done so far. */
export class Inspection {
  readonly findings = new Map<string, Finding>();
  /** What the call itself has put in files, by their absolute paths. */
  readonly written = new Map<string, Value>();
  /** The real paths on this machine that it writes or removes. */
  readonly changed = new Set<string>();
  /** Steps after which a later one loses nothing, such as a stash. Each is a word and a folder. */
  readonly precautions = new Set<string>();
  /** The command as it was written. */
  source = '';
  private readonly checks = new Map<string, () => Promise<void>>();

  constructor(
    readonly policy: Policy,
    readonly places: Places,
    readonly hookFiles: HookFiles,
    readonly until: number,
  ) {}

  /** False where a finding would be dropped, so that a slow check need not be made. */
  heeds(_rule: RuleId): boolean {
    return true;
  }

  flag(rule: RuleId | RuleInForce, subject: string): void {
    const finding = this.policy.finding(rule, subject);
    if (finding) this.findings.set(`${finding.rule} ${finding.verdict} ${finding.subject}`, finding);
    if (this.findings.size > MOST_FINDINGS) throw new PastLimit('runs into too many rules');
  }

  /** Puts off a check that needs git or the network until all of the call has been read. One runs for each key. */
  later(key: string, check: () => Promise<void>): void {
    this.checks.set(key, check);
  }

  async finish(): Promise<void> {
    for (const check of this.checks.values()) {
      this.secondsLeft();
      await check();
    }
  }

  /** Throws when none are. */
  secondsLeft(): number {
    const left = this.until - MARGIN_MS - Date.now();
    if (left <= 0) throw new PastLimit('takes too long to check');
    return left / 1000;
  }
}
