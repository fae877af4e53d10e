import type { Outcome, ToolCall } from '../../core/events';
import { shortHash } from '../../core/hash';
import { setNewest } from '../../core/setNewest';
import type { Case } from '../../guard/guard';
import type { HookSource } from './hook';

interface Shared {
  readonly outcome: Promise<Outcome>;
  /** By the config in which a hook stands: the event with which it asked. */
  readonly askers: Map<string, string>;
  settledAt: number;
}

const REMEMBERED = 500;
/** A harness that runs its hooks one after another has run the next by then. */
const SAME_CALL_WITHIN_MS = 10_000;

/**
 * One call can reach the guard several times: through several hooks, or as a retry. All get the same verdict, for
 * which the user is asked once, one pass is used and one decision is logged.
 */
export class SharedVerdicts {
  private readonly recent = new Map<string, Shared>();

  outcomeOf(the: Case, source: HookSource, decide: () => Promise<Outcome>): Promise<Outcome> {
    const { id, kind, harness, session, subagent = '', cwd, tool, can } = the.event;
    const what = JSON.stringify(actionOf(tool));
    const key = shortHash(kind, harness, session, subagent, cwd, tool.kind, what, `${can.includes('deny')}`);
    const asker = `${source.label} ${source.isProject}`;
    // Some models use a call's id again, so it counts only where a harness is known to fire twice for one call.
    const firing = (tool.kind === 'mcp' && tool.callId) || id;

    let shared = this.recent.get(key);
    // The same hook with another firing is the same thing done again.
    const isSameCall = shared && (shared.askers.get(asker) ?? firing) === firing;
    if (!shared || !isSameCall || performance.now() - shared.settledAt > SAME_CALL_WITHIN_MS) {
      const fresh: Shared = {
        askers: new Map(),
        settledAt: Infinity,
        outcome: decide().finally(() => {
          fresh.settledAt = performance.now();
        }),
      };
      shared = fresh;
      setNewest(this.recent, key, shared, REMEMBERED);
    }
    shared.askers.set(asker, firing);
    return shared.outcome;
  }
}

/** Hooks of two dialects name a tool differently, and agree on what it does. */
function actionOf(tool: ToolCall): unknown {
  if (tool.kind === 'shell') return [tool.command, tool.folder];
  return tool.kind === 'mcp' ? [tool.server, tool.tool, tool.input] : tool.input;
}
