// What a harness's file says about the user's MCP servers. Hooks load this, so it imports none of its neighbours.
import type { ConfigFile, JsonObject } from '../parts';

/** A place where a harness keeps MCP servers, and how it writes one. */
export interface ServerList {
  readonly file: ConfigFile;
  readonly at: readonly string[];
  /** The servers are a list of entries that each have a `name`, not a map. */
  readonly listed?: boolean;
  readonly shape: ServerShape;
  /** Why nothing may be written there just now, as a sentence. */
  readonly obstacle?: string;
}

export interface ServerShape {
  /** The keys that every local server has, such as its `type`. */
  readonly stdio?: JsonObject;
  /** The program and its arguments are one list under `command`. */
  readonly commandIsList?: boolean;
  /** `env` by default. */
  readonly envKey?: string;
  /** A local server may name its working folder, under `cwd`. */
  readonly cwd?: boolean;
  /** Each is left out where the harness has no such transport. */
  readonly http?: RemoteShape;
  readonly sse?: RemoteShape;
  /**
   * How a value refers to the environment variable NAME; left out where it cannot. `by-name` is Codex's way, with
   * the keys `env_vars`, `env_http_headers` and `bearer_token_env_var`.
   */
  readonly reference?: '${NAME}' | '${env:NAME}' | '{env:NAME}' | '${{ secrets.NAME }}' | 'by-name';
  /** `$NAME` is a reference too. */
  readonly bareReferences?: boolean;
  /** `${NAME:-default}` is understood. */
  readonly defaults?: boolean;
}

/** Claude Code's, which several others follow. */
export const CLAUDE_SERVER_SHAPE: ServerShape = {
  stdio: { type: 'stdio' },
  http: { fixed: { type: 'http' } },
  sse: { fixed: { type: 'sse' } },
  reference: '${NAME}',
  defaults: true,
};

/** Gemini CLI's, which Qwen Code follows. */
export const GEMINI_SERVER_SHAPE: ServerShape = {
  http: { urlKey: 'httpUrl' },
  sse: {},
  cwd: true,
  reference: '${NAME}',
  bareReferences: true,
};

export interface RemoteShape {
  /** The keys that every such server has. */
  readonly fixed?: JsonObject;
  /** `url` by default. */
  readonly urlKey?: string;
  /** The keys that lead to the headers; `['headers']` by default. */
  readonly headersAt?: readonly string[];
}
