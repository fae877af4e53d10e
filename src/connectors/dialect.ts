import type { Ability, Happening, Outcome } from '../core/events';
import type { Environment } from '../core/machine';

/** A harness's hook language: its events, how to read their payloads, and how to word a reply. */
export interface Dialect {
  /** The native events that we register for, in the order that they are written to the config. */
  readonly points: Readonly<Record<string, HookPoint>>;
  /** Every session begins with an event that can inject, so what belongs there need not wait for a later one. */
  readonly injectsAtStart?: boolean;
  /** Where the payload says it comes from. */
  origin(payload: Payload, env: Environment): { session: string; subagent?: string; cwd: string };
}

export interface HookPoint {
  /** What a reply here can do. An outcome is cut down to this before `reply` sees it. */
  readonly can: readonly Ability[];
  /** Whether "ask" would fail to stop the tool in this firing, as in a mode that approves everything. */
  ignoresAsk?(payload: Payload): boolean;
  /** Whether text is certain not to reach the model from this firing. */
  ignoresText?(payload: Payload): boolean;
  /** Text from here may never reach the model, or is gone after the turn. */
  readonly textMayVanish?: boolean;
  /** How long the harness is told to wait for the hook. Long only where the hub may wait for a person or a peer. */
  readonly timeoutSeconds: number;
  /** Whether the harness has yet to write a file that `read` needs. The hub then waits a moment. */
  isEarly?(payload: Payload, env?: Environment): boolean;
  /** Undefined for a firing that means nothing to us, and a list for one that reports several things. */
  read(payload: Payload, env?: Environment): Happening | readonly Happening[] | undefined;
  /** The JSON to print, or undefined to print nothing. Given the empty outcome, this is the neutral reply. */
  reply(outcome: Outcome, payload: Payload, env?: Environment): object | undefined;
}

/** Parsed JSON from a harness. Any field may be missing or of another type. */
export type Payload = Readonly<Record<string, unknown>>;

export const TIMEOUT_SECONDS = {
  /** Above the launcher's own deadline, so that it is always we who give up first. */
  quick: 10,
  /** Time for a person to answer an approval. */
  approval: 330,
  /** Time for a worker or a peer to answer while a stop is held. */
  heldStop: 630,
} as const;

/** The harness spoke in the user's place, as after a held stop. That is not stored, but the answer before it is. */
export const NOT_TYPED: Happening = { kind: 'prompt', text: '' };

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function objectOf(value: unknown): Payload {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Payload) : {};
}

export function listOf(value: unknown): Payload[] {
  return Array.isArray(value) ? value.map(objectOf) : [];
}

/** Some harnesses send JSON inside a string. Any other value stays as it is. */
export function decoded(value: unknown): unknown {
  try {
    return /^\s*[[{]/.test(textOf(value)) ? JSON.parse(textOf(value)) : value;
  } catch {
    return value;
  }
}
