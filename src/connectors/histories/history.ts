import type { Happening } from '../../core/events';
import type { Payload } from '../dialect';
import type { Harness } from '../harness';
import type { Site } from '../site';

/** Lists a harness's transcripts, reading no more of each than it takes to place it. */
export type HistoryReader = (source: Source) => AsyncIterable<Transcript>;

export interface Source {
  readonly harness: Harness;
  readonly site: Site;
  /**
   * What the harness's hook at `point` would have made of this payload. Readers word their rows as payloads, so that
   * the dialect alone decides what a tool call does and what counts as a prompt.
   */
  asHook(point: string, payload: Payload): Happening | undefined;
  /** Tells of a line, or a whole file, that could not be read. */
  reject(problem: Unreadable): void;
}

export interface Unreadable {
  readonly file: string;
  readonly line?: number;
  readonly reason: string;
}

export interface Origin {
  readonly session: string;
  readonly subagent?: string;
  readonly cwd: string;
}

/** A session, or one subagent's part in it. */
export interface Transcript extends Origin {
  readonly file: string;
  entries(): AsyncIterable<Entry>;
}

/** A step of a session. It names its origin only where that can differ from the transcript's. */
export interface Entry extends Partial<Origin> {
  /** Any text of the model's is an `answer` here. Those that the turn went on from are dropped later. */
  readonly happening: Happening | undefined;
  /** ISO 8601, or milliseconds since the epoch. */
  readonly time: unknown;
  readonly line?: number;
  readonly branch?: string;
}

/** The model called a tool, so what it said before was not its answer. */
export const TURN_GOES_ON: Happening = { kind: 'before-model' };

/** Tool calls that wait for their results, by id. */
export class OpenCalls {
  private readonly calls = new Map<unknown, { name: unknown; input: unknown }>();

  open(id: unknown, name: unknown, input: unknown): Happening {
    this.calls.set(id, { name, input });
    return TURN_GOES_ON;
  }

  /** Undefined for a result whose call was never seen. */
  close(id: unknown): { name: unknown; input: unknown } | undefined {
    const call = this.calls.get(id);
    this.calls.delete(id);
    return call;
  }
}

/** For the harnesses whose hooks follow Claude Code's, where a failure is an event of its own. */
export function claudeStyleResult(
  source: Source,
  call: { name: unknown; input: unknown } | undefined,
  response: unknown,
  error: unknown,
): Happening | undefined {
  if (!call) return undefined;
  const payload = { tool_name: call.name, tool_input: call.input, tool_response: response, error };
  return source.asHook(error === undefined ? 'PostToolUse' : 'PostToolUseFailure', payload);
}
