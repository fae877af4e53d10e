import type { Environment } from '../core/machine';
import type { Dialect, Payload } from './dialect';
import type { DataPath } from './formats/format';
import type { HistoryFormat } from './histories/index';
import type { Part } from './parts';
import type { Attachment, RunSite } from './running/attachment';
import type { Waking } from './running/waking';
import type { ServerList } from './servers';
import type { Host, Site } from './site';

/** All that the product knows about one AI coding assistant. */
export interface Harness {
  readonly id: string;
  readonly name: string;
  /** Whether the live suite runs the real program, or this file was written from its documentation. */
  readonly proof: 'live' | 'documented';
  /** Its command, which prints its version for `--version`. */
  readonly program?: string;
  /** The arguments with which `program` takes up a session again. Left out where it cannot be told which. */
  resume?(session: string): string[];
  /** The arguments with which `program` opens in a terminal and starts on a prompt. */
  open?(prompt: string): string[];
  /** For an editor: the start of a link that opens its chat, to which the encoded prompt is added. */
  readonly promptLink?: string;
  /** How it runs as a worker, or why it must not. Left out where what it approves with no terminal is not known. */
  readonly headless?: Headless | { readonly refused: string };
  /** The variables by which a session marks what it starts, beside `shellVariable`. A worker must not inherit them. */
  readonly sessionMarks?: readonly string[];
  /** How one launch of `program` gets our hooks and server with no connection. Left out where none can. */
  attach?(site: RunSite): Attachment;
  /** Left out for a harness that has no hooks. */
  readonly dialect?: Dialect;
  /** The environment variables that `isCaller` and the dialect read. The launcher forwards only these. */
  readonly variables?: readonly string[];
  /** The variables that make it run no hooks or plugins. */
  readonly unhookedBy?: readonly string[];
  /** A variable that it sets for the commands that its agent runs. */
  readonly shellVariable?: string;
  /** Whether a firing is certainly this harness's. Needed where one harness runs another's hooks. */
  isCaller?(payload: Payload, env: Environment): boolean;
  /** Left out where an idle session cannot be woken. */
  readonly wake?: Waking;
  readonly borrows?: readonly Borrowing[];
  /** What it cannot do that its dialect does not show, as short sentences for the user. */
  readonly limits?: readonly string[];
  /** What the user must still do after connecting, until a hook has been seen to fire. */
  readonly userStep?: string;
  readonly mcpCaller: McpCallerRules;
  /** The format of its own transcripts, where `import` can read them. */
  readonly history?: HistoryFormat;
  readonly wiring: Wiring;
  /** Left out for a harness that always reads AGENTS.md itself. */
  readonly instructions?: InstructionRules;
}

/** One prompt with no terminal, which prints the answer. Nothing here may approve what the user's settings do not. */
export interface Headless {
  readonly args: readonly string[];
  /** The same for a further prompt in a session that has ended. */
  resume?(session: string): string[];
  /** The prompt follows the arguments. Otherwise it comes on stdin. */
  readonly promptIsArgument?: boolean;
  readonly env?: Environment;
}

/** A harness also runs the hooks that we wrote for another. */
interface Borrowing {
  readonly from: string;
  /** By the other's event names, where the harness's own dialect will not do. */
  readonly dialect?: Dialect;
  /** The two share one hook file, so this is no second copy. */
  readonly asItsOwn?: boolean;
}

/** Where a harness keeps its config, and what we put there. */
interface Wiring {
  /** The environment variables that move its files. Their values are recorded on connecting. */
  readonly movedBy?: readonly string[];
  /** Its config folder. The harness counts as detected when that exists. */
  root(host: Host): string;
  /** Where another harness, or connecting it, makes the same root: whether this one is really there. */
  isInstalled?(site: Site): boolean;
  /** The harness whose entries it shares. Its site then has that one's hooks and server. */
  readonly launchesOf?: Harness;
  parts(site: Site): Part[];
  /** Our plugin adds the MCP server as the harness starts, so no part does. */
  readonly pluginAddsServer?: boolean;
  /** What `--project` writes, where the harness reads a project's config. The site's root is then the project. */
  projectParts?(site: Site): Part[];
  /** Where the user's own MCP servers are. Copies go to the first. */
  servers(site: Site): ServerList[];
  /** The same for a project, which is then the site's root. */
  projectServers?(site: Site): ServerList[];
  /** What keeps the harness from running hooks that are in its config. */
  review?(site: Site, hooks: readonly InstalledHook[]): Review;
  /** The paths at which a project or a local file can set the switches that `review` reads. By default in `.<id>`. */
  switchesAlsoIn?(site: Site, project: string): string[];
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
  /** It works in no folder, so there is no file to read. */
  | { readonly readsAgentsFile: 'no-project' }
  /** It reads AGENTS.md unless the project has this file, whose very purpose is to replace it. */
  | { readonly readsAgentsFile: 'unless-overridden'; readonly override: string }
  | {
      /** With `as-fallback`, any of `files` switches the reading off, so we create one only if it is off already. */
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
