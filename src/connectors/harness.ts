import type { Dialect, Payload } from './dialect';

/** All that the product knows about one AI coding assistant. */
export interface Harness {
  readonly id: string;
  readonly name: string;
  readonly dialect: Dialect;
  readonly mcpCaller: McpCallerRules;
}

/** How to tell which session and project an MCP call comes from. */
export interface McpCallerRules {
  /** Whether the server always runs in the caller's project. Not so where sessions share one server. */
  readonly serverRunsInProject: boolean;
  /** What the harness says about the caller in a call's `_meta`. */
  fromMeta?(meta: Payload): { session?: string; callId?: string; folder?: string };
}
