import type { Dialect, Payload } from './dialect';
import type { DataPath } from './formats/format';
import type { Part } from './parts';
import type { Host, Site } from './site';

/** All that the product knows about one AI coding assistant. */
export interface Harness {
  readonly id: string;
  readonly name: string;
  readonly dialect: Dialect;
  readonly mcpCaller: McpCallerRules;
  readonly wiring: Wiring;
  /** Left out for a harness that always reads AGENTS.md itself. */
  readonly instructions?: InstructionRules;
}

/** Where a harness keeps its config, and what we put there. */
interface Wiring {
  /** The environment variables that move its files. Their values are recorded on connecting. */
  readonly movedBy?: readonly string[];
  /** Its config folder. The harness counts as detected when that exists. */
  root(host: Host): string;
  parts(site: Site): Part[];
  /** What keeps the harness from running hooks that are in its config. */
  review?(site: Site, hooks: readonly InstalledHook[]): Review;
  /** For a harness that knows a hook by its place in the list: what the user must do when one moves. */
  readonly whenHooksMove?: string;
}

export interface InstalledHook {
  readonly event: string;
  /** Its index in the event's list and, where hooks are grouped, in its group. */
  readonly position: DataPath;
  readonly handler: Payload;
}

/** Each is a sentence that says what to do about it. */
export interface Review {
  readonly pendingTrust?: string;
  readonly switchedOff?: string;
}

/** How a harness comes to see a project's AGENTS.md. Paths are relative to the project. */
type InstructionRules =
  /** It reads AGENTS.md unless the project has this file, whose very purpose is to replace it. */
  | { readonly readsAgentsFile: 'unless-overridden'; readonly override: string }
  | {
      /** With `as-fallback`, any of `files` switches the reading off, so we never create one. */
      readonly readsAgentsFile: 'as-fallback' | 'never';
      /** Its identity files. The first that exists takes the block. */
      readonly files: readonly [string, ...string[]];
      /** Whether it also reads such files in the folders above the project, which then count as the project's. */
      readonly inherits?: boolean;
      /** Whether `@path` in them pulls in another file. */
      readonly imports: boolean;
    };

/** How to tell which session and project an MCP call comes from. */
interface McpCallerRules {
  /** Whether the server always runs in the caller's project. Not so where sessions share one server. */
  readonly serverRunsInProject: boolean;
  /** What the harness says about the caller in a call's `_meta`. */
  fromMeta?(meta: Payload): { session?: string; callId?: string; folder?: string };
}
