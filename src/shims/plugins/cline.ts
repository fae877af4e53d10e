import { objectOf } from '../../connectors/dialect';
import { WAKE_NOTICE } from '../../connectors/running/waking';
import type { Outcome } from '../../core/events';
import type { WakeClaim } from '../../core/messages';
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
  emitEvent?(name: string, payload: object): void;
  onDispose?(cleanup: () => void): void;
}

/** Cline's daemon serves many projects, and loads a copy of the plugin for each session. */
export function clinePlugin(hub: HubLink): object {
  let setup: Setup = {};
  let stopListening: (() => void) | undefined;
  const send = (hook: string, { snapshot }: Context, fields: object): Promise<Outcome> => {
    const { agentId, parentAgentId } = snapshot;
    return hub.send(hook, { cwd: setup.cwd, sessionId: setup.session?.sessionId, agentId, parentAgentId, ...fields });
  };

  // It does not say whether a turn started, so the mail is left for that turn's hooks.
  const wake = ({ session }: WakeClaim): boolean => {
    setup.emitEvent?.('steer_message', { sessionId: session, prompt: WAKE_NOTICE });
    return false;
  };

  return {
    setup(_api: unknown, context: Setup): void {
      setup = context;
      stopListening?.();
      if (!context.session?.sessionId || !context.onDispose) return;
      stopListening = hub.listen([context.session.sessionId], wake);
      context.onDispose(stopListening);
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
