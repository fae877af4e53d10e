import type { Approval } from './activity';

/** A rule that a tool call runs into. */
export interface Finding {
  readonly rule: string;
  readonly verdict: 'deny' | 'ask';
  /** A sentence on what this call would do. */
  readonly reason: string;
  /** A sentence. */
  readonly saferWay: string;
  /** What the rule is about here, such as a path, the same whenever the same thing is done. Redacted. */
  readonly subject: string;
}

/** An approval as the user's own editor gets it. It is never stored, so nothing in it need be hidden. */
export interface Question extends Approval {
  /** The command, paths or arguments, as the agent wrote them. */
  readonly call: string;
  readonly findings: readonly Finding[];
}

/** `always` lets the same rules pass on the same subjects, in this project. */
export const ANSWERS = ['once', 'always', 'deny'] as const;
export type Answer = (typeof ANSWERS)[number];
