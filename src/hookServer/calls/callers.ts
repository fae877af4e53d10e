import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { textOf } from '../../connectors/dialect';
import { findHarness, HARNESSES } from '../../connectors/registry';
import type { HubEvent, ToolCall } from '../../core/events';
import { MCP_SERVER_NAME } from '../../core/product';
import { projectOf } from '../../core/project';
import { isOpenTo } from '../../core/settings/settings';
import type { SettingsFile } from '../../core/settings/settingsFile';
import type { Caller } from '../api';

/** Who is calling, and from which folder. */
export interface Origin {
  readonly folder: string;
  readonly harness: string;
  readonly session: string;
  readonly subagent?: string;
  /** The caller's HARNESS_HUB_DISABLE. */
  readonly disable?: string;
  /** The sessions that have the same call under way, this one among them. */
  readonly rivals?: readonly Pick<Origin, 'harness' | 'session' | 'subagent'>[];
}

type McpCaller = Extract<Caller, { kind: 'mcp' }>;
type Announcement = Origin & { readonly call: ToolCall & { kind: 'mcp' }; readonly at: number };

const REMEMBERED_CALLS = 200;
/** A call with no id is matched by its arguments, which is only safe while the hook is fresh. */
const FRESH_MS = 120_000;

/** Finds the project behind each MCP call, since one server may serve sessions in several. It never guesses. */
export class Callers {
  private readonly announced: Announcement[] = [];

  /** Notes a pre-tool hook that announces a call to one of our tools, until another says that the call is over. */
  observe(event: HubEvent, disable: string | undefined): void {
    if (!('tool' in event) || event.tool.kind !== 'mcp' || event.tool.server !== MCP_SERVER_NAME) return;
    const { cwd: folder, harness, session, subagent, tool: call } = event;
    if (event.kind === 'after-tool') this.retire(event, call);
    if (event.kind !== 'before-tool') return;
    this.announced.push({ folder, harness, session, subagent, disable, call, at: performance.now() });
    if (this.announced.length > REMEMBERED_CALLS) this.announced.shift();
  }

  originOf(caller: Caller): Origin {
    if (caller.kind === 'user') return { folder: caller.folder, harness: 'user', session: '' };

    const rules = findHarness(caller.harness ?? '')?.mcpCaller ?? { serverRunsInProject: caller.harness === undefined };
    const { session, callId, folder: declared } = rules.fromMeta?.(caller.meta) ?? {};
    const rivals = this.hooksFor(caller, session, callId);
    const hook = rivals.at(-1);
    const serverFolder = rules.serverRunsInProject ? caller.serverFolder : undefined;
    const folder = declared || hook?.folder || serverFolder || textOf(caller.input.project);
    if (!isAbsolute(folder)) {
      throw new Error('Cannot tell which project this is. Call again with `project` set to its absolute path.');
    }
    const harness = hook?.harness ?? caller.harness ?? 'mcp';
    const disable = hook?.disable ?? caller.disable;
    return { folder, harness, session: session || hook?.session || '', subagent: hook?.subagent, disable, rivals };
  }

  private retire({ harness, session, subagent }: HubEvent, { tool, callId, input }: Announcement['call']): void {
    const at = this.announced.findLastIndex(
      ({ call, ...from }) =>
        from.harness === harness &&
        from.session === session &&
        from.subagent === subagent &&
        call.tool === tool &&
        call.callId === callId &&
        isDeepStrictEqual(call.input, input),
    );
    if (at >= 0) this.announced.splice(at, 1);
  }

  private hooksFor(caller: McpCaller, session?: string, callId?: string): Origin[] {
    const matches = this.announced.filter(({ call, at, ...from }) => {
      if (session && from.session !== session) return false;
      const isSameHarness = (findHarness(from.harness)?.wiring.launchesOf?.id ?? from.harness) === caller.harness;
      const hasSameId = Boolean(callId) && call.callId === callId;
      const isSameCall =
        performance.now() - at < FRESH_MS && call.tool === caller.tool && isDeepStrictEqual(call.input, caller.input);
      // Any two will do. The harness differs where one loads the server that was written for another.
      return [isSameHarness, hasSameId, isSameCall].filter(Boolean).length >= 2;
    });
    const byId = matches.filter(({ call }) => callId && call.callId === callId);
    const candidates = byId.length > 0 ? byId : matches;
    return new Set(candidates.map(({ folder }) => folder)).size === 1 ? candidates : [];
  }
}

/** A person can always get at what was said in a folder. An agent cannot get round a limit by using the command line. */
export function mayRead(settings: SettingsFile, caller: Caller, folder: string): boolean {
  return shellsOf(caller).every((harness) => isOpenTo(settings.inForce(folder, projectOf(folder)).memory, harness));
}

/** The same for an entry of a log. Its folder may be a worktree that is gone, and no longer leads to its project. */
export function mayReadEntry(settings: SettingsFile, caller: Caller, entry: { cwd: string; project: string }): boolean {
  return [entry.cwd, entry.project].every((folder) => mayRead(settings, caller, folder));
}

/** The harnesses in whose shell a command is running: more than one where they started each other. */
export function shellsOf(caller: Caller): string[] {
  const variables = (caller.kind === 'user' && caller.variables) || [];
  const shells = HARNESSES.filter(({ shellVariable }) => shellVariable && variables.includes(shellVariable));
  return shells.map(({ id }) => id);
}
