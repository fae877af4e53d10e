import { objectOf } from '../../connectors/dialect';
import type { Outcome } from '../../core/events';
import type { HubLink } from './hubLink';

/** Each hook gets only some of these. */
interface Context {
  readonly snapshot: { readonly agentId: string; readonly parentAgentId?: string; readonly messages: object[] };
  readonly toolCall: object;
  readonly input: unknown;
  readonly result: { readonly error?: Error };
}

interface Setup {
  readonly cwd?: string;
  readonly session?: { readonly sessionId?: string };
}

/** Cline's daemon serves many projects, and loads a copy of the plugin for each session. */
export function clinePlugin(hub: HubLink): object {
  let setup: Setup = {};
  const send = (hook: string, { snapshot }: Context, fields: object): Promise<Outcome> => {
    const { agentId, parentAgentId } = snapshot;
    return hub.send(hook, { cwd: setup.cwd, sessionId: setup.session?.sessionId, agentId, parentAgentId, ...fields });
  };

  return {
    setup(_api: unknown, context: Setup): void {
      setup = context;
    },
    hooks: {
      beforeRun: hub.guarded(async (context: Context) => {
        const { inject } = await send('beforeRun', context, { message: context.snapshot.messages.at(-1) });
        return { appendContext: inject };
      }),

      beforeTool: hub.guarded(async (context: Context) => {
        const { inject, deny, rewrite } = await send('beforeTool', context, { toolCall: context.toolCall });
        return {
          appendContext: inject,
          ...(deny && { skip: true, reason: deny }),
          ...(rewrite && { input: { ...objectOf(context.input), ...rewrite } }),
        };
      }),

      afterTool: hub.guarded(async (context: Context) => {
        const { inject } = await send('afterTool', context, { toolCall: context.toolCall, result: context.result });
        return { appendContext: inject };
      }),

      afterRun: hub.guarded(async (context: Context) => {
        const { result } = context;
        await send('afterRun', context, { result: { ...result, error: result.error?.message, messages: undefined } });
      }),
    },
  };
}
