import type { ImportTally, MemoryRecord } from '../core/records';

/** Every call that a front end can make to the hub, as parameters and result. */
interface HubApi {
  status(params: object): HubIdentity;
  /** Answers when the hub has ended. */
  outlive(params: object): HubIdentity;
  /** Answers when the hub has ended. `handOver` skips the tidying that would keep the next owner waiting. */
  stop(params: { handOver?: boolean }): HubIdentity;
  search(params: From & { query: string; limit: number }): MemoryRecord[];
  get(params: From & { ids: string[] }): MemoryRecord[];
  remember(params: From & { text: string }): MemoryRecord;
  forget(params: From & { ids: string[] }): { forgotten: string[]; unknown: string[] };
  /** Takes lines of the export format. A rejected line is named by its index among them. */
  import(params: From & { lines: string[] }): ImportTally;
  /** A page of the project's records, oldest first. */
  export(params: From & { after?: string }): { records: MemoryRecord[]; next?: string };
}

export type Method = keyof HubApi;
export type Params<M extends Method> = Parameters<HubApi[M]>[0];
export type Result<M extends Method> = ReturnType<HubApi[M]>;

export interface HubIdentity {
  readonly pid: number;
  readonly host: 'editor' | 'headless';
  readonly version: string;
}

interface From {
  readonly caller: Caller;
}

export type Caller =
  /** A person, at the command line or in the editor. */
  | { readonly kind: 'user'; readonly folder: string }
  /** An agent's MCP call, with all the clues to its project. The hub weighs them. */
  | {
      readonly kind: 'mcp';
      readonly harness?: string;
      readonly tool: string;
      readonly input: Readonly<Record<string, unknown>>;
      readonly meta: Readonly<Record<string, unknown>>;
      readonly serverFolder: string;
      /** The server's HARNESS_HUB_DISABLE. */
      readonly disable?: string;
    };
