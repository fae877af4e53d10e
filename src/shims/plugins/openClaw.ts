import type { Outcome } from '../../core/events';
import { setNewest } from '../../core/setNewest';
import type { HubLink } from './hubLink';

type Handler = (event: ClawEvent, context: Context) => unknown;

interface Api {
  on(hook: string, handler: Handler): void;
  registerAgentToolResultMiddleware(handler: Handler, options: object): void;
}

/** Each event has only some of these. */
interface ClawEvent {
  readonly params: object;
  readonly result: { readonly content: readonly object[] };
}

interface Context {
  readonly sessionId: string;
  readonly runId?: string;
  readonly workspaceDir?: string;
}

const REMEMBERED_SESSIONS = 5000;
/** The Gateway's limit on an approval's description. */
const LONGEST_QUESTION = 512;

/** Tool hooks name no folder. One process registers the plugin several times, so this is not the plugin's own. */
const workspaces = new Map<string, string>();

export function openClawPlugin(hub: HubLink): object {
  return { register: (api: Api) => void hub.guarded(register)(hub, api) };
}

function register(hub: HubLink, api: Api): void {
  const on: Api['on'] = (hook, handler) => api.on(hook, hub.guarded(handler));
  const send = (hook: string, event: object, context: Context, id?: string): Promise<Outcome> => {
    const ctx = { ...context, workspaceDir: workspaceOf(context) };
    return hub.send(hook, { ctx, event: { ...event, messages: undefined } }, id);
  };

  on('before_prompt_build', async (event, context) => {
    // A run that is retried builds its prompt again.
    const id = context.runId && `${context.sessionId} ${context.runId}`;
    const { inject } = await send('before_prompt_build', event, context, id);
    return inject ? { prependContext: inject } : undefined;
  });

  on('before_tool_call', async (event, context) => {
    const { deny, ask, rewrite } = await send('before_tool_call', event, context);
    if (deny) return { block: true, blockReason: deny };
    if (ask)
      return {
        requireApproval: {
          title: 'Harness Hub',
          description: ask.slice(0, LONGEST_QUESTION),
          allowedDecisions: ['allow-once', 'deny'],
        },
      };
    return rewrite && { params: { ...event.params, ...rewrite } };
  });

  for (const hook of ['before_agent_finalize', 'agent_end', 'before_compaction', 'session_end']) {
    on(hook, async (event, context) => void (await send(hook, event, context)));
  }

  // Only from here does text after a tool reach the model.
  const afterTool: Handler = async (event, context) => {
    const { inject } = await send('tool_result', event, context);
    if (!inject) return undefined;
    return { result: { ...event.result, content: [...event.result.content, { type: 'text', text: inject }] } };
  };
  api.registerAgentToolResultMiddleware(hub.guarded(afterTool), { runtimes: ['openclaw'] });
}

function workspaceOf({ sessionId, workspaceDir = workspaces.get(sessionId) }: Context): string | undefined {
  if (workspaceDir) setNewest(workspaces, sessionId, workspaceDir, REMEMBERED_SESSIONS);
  return workspaceDir;
}
