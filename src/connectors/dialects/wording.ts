import type { Outcome } from '../../core/events';
import { objectOf, type Payload } from '../dialect';

/** How a harness wants each outcome worded. `event` is its own name for the event. */
export interface Wording {
  inject(text: string, event: string): Payload;
  deny(reason: string, event: string): Payload;
  ask(reason: string, event: string): Payload;
  /** Gets the whole of the new input. */
  rewrite(input: Payload, event: string): Payload;
  hold(text: string, event: string): Payload;
  permit(answer: NonNullable<Outcome['permit']>, event: string): Payload;
  /** For a harness that takes silence amiss. */
  neutral?(event: string): Payload | undefined;
}

export const DENIED_IN_EDITOR = 'The user denied this in Harness Hub.';

export const CLAUDE_WORDING: Wording = {
  inject: (additionalContext, event) => specific(event, { additionalContext }),
  deny: (reason, event) => specific(event, { permissionDecision: 'deny', permissionDecisionReason: reason }),
  ask: (reason, event) => specific(event, { permissionDecision: 'ask', permissionDecisionReason: reason }),
  rewrite: (updatedInput, event) => specific(event, { updatedInput }),
  hold: (reason) => ({ decision: 'block', reason }),
  permit: (behavior, event) =>
    specific(event, { decision: { behavior, ...(behavior === 'deny' && { message: DENIED_IN_EDITOR }) } }),
};

/** For a harness that submits a held stop's text as a prompt. By Claude Code's heading we know it when it comes back. */
export function holdAsFeedback(text: string): Payload {
  return { decision: 'block', reason: `Stop hook feedback:\n${text}` };
}

export function specific(hookEventName: string, fields: Payload): Payload {
  return { hookSpecificOutput: { hookEventName, ...fields } };
}

/** A reply holds at most one decision, the strictest, and any injected text beside it. */
export function replyIn(wording: Wording, outcome: Outcome, event: string, input: Payload): Payload | undefined {
  const decision = decisionIn(wording, outcome, event, input);
  const injection = outcome.inject ? wording.inject(outcome.inject, event) : undefined;
  if (!decision || !injection) return decision ?? injection ?? wording.neutral?.(event);
  const shared = Object.keys(injection).filter((key) => key in decision);
  const merged = shared.map((key) => [key, { ...objectOf(decision[key]), ...objectOf(injection[key]) }]);
  return { ...decision, ...injection, ...Object.fromEntries(merged) };
}

function decisionIn(wording: Wording, outcome: Outcome, event: string, input: Payload): Payload | undefined {
  if (outcome.deny) return wording.deny(outcome.deny, event);
  if (outcome.ask) return wording.ask(outcome.ask, event);
  if (outcome.permit) return wording.permit(outcome.permit, event);
  if (outcome.rewrite) return wording.rewrite({ ...input, ...outcome.rewrite }, event);
  return outcome.hold ? wording.hold(outcome.hold, event) : undefined;
}
