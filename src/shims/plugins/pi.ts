import type { Outcome } from '../../core/events';
import type { WakeClaim } from '../../core/messages';
import { MCP_SERVER_NAME } from '../../core/product';
import type { HubLink } from './hubLink';

interface Pi {
  on(event: string, handler: (event: PiEvent, context: Context) => unknown): void;
  sendMessage(message: object, options: object): void;
  registerMcpServer(name: string, entry: object): void;
}

/** Each event has only some of these. */
interface PiEvent {
  readonly input: object;
  readonly parentToolCallId?: string;
  readonly content: readonly object[];
  readonly entries: readonly object[];
  readonly outcome: string;
  readonly reason: string;
  readonly message: { readonly role: string };
}

interface Context {
  readonly cwd: string;
  readonly hasUI: boolean;
  readonly ui: { confirm(title: string, message: string): Promise<boolean> };
  readonly sessionManager: { getSessionId(): string };
}

export function piPlugin(hub: HubLink): (pi: Pi) => Promise<void> {
  // pi refuses to start if this throws.
  return hub.guarded((pi: Pi) => {
    listen(hub, pi);
    // Without `direct`, the tools can only be reached from a script.
    if (hub.server) pi.registerMcpServer(MCP_SERVER_NAME, { ...hub.server, exposure: 'direct' });
  });
}

function listen(hub: HubLink, pi: Pi): void {
  const on: Pi['on'] = (event, handler) => pi.on(event, hub.guarded(handler));
  const send = (name: string, { cwd, sessionManager }: Context, event: object): Promise<Outcome> =>
    hub.send(name, { cwd, sessionId: sessionManager.getSessionId(), ...event });
  let lastMessage: object | undefined;
  let held = false;
  let stopListening: (() => void) | undefined;

  function wake({ text }: WakeClaim): boolean {
    pi.sendMessage({ ...customMessage(text), display: true }, { triggerTurn: true });
    return true;
  }

  async function start(context: Context, reason: string): Promise<void> {
    const { inject } = await send('session_start', context, { reason });
    if (inject) pi.sendMessage(customMessage(inject), { deliverAs: 'nextTurn' });
  }
  on('session_start', ({ reason }, context) => {
    stopListening?.();
    // With no UI it exits when it is idle, and the mail would be lost.
    if (context.hasUI) stopListening = hub.listen([context.sessionManager.getSessionId()], wake);
    return start(context, reason);
  });
  on('session_compact', (_, context) => start(context, 'compact'));

  // Unlike the start of a run, this also fires for what the user types while the agent works.
  on('input', async (event, context) => void (await send('input', context, { ...event, images: undefined })));

  on('before_agent_start', async (_, context) => {
    const { inject } = await send('before_agent_start', context, {});
    return inject ? { message: customMessage(inject) } : undefined;
  });

  on('tool_call', async (event, context) => {
    const { deny, ask, rewrite } = await send('tool_call', context, event);
    if (rewrite) Object.assign(event.input, rewrite);
    const isApproved = ask && context.hasUI && (await hub.guarded(() => context.ui.confirm('Harness Hub', ask))());
    const reason = deny ?? (isApproved ? undefined : ask);
    return reason ? { block: true, reason } : undefined;
  });

  on('tool_result', async (event, context) => {
    const { inject } = await send(event.parentToolCallId ? 'tool_result.nested' : 'tool_result', context, event);
    return inject ? { content: [...event.content, { type: 'text', text: inject }] } : undefined;
  });

  on('message_end', ({ message }) => {
    if (message.role === 'assistant') lastMessage = message;
  });

  on('agent_before_settle', async ({ outcome, entries }, context) => {
    const { hold } = await send('agent_before_settle', context, { outcome, held, message: lastMessage });
    held = Boolean(hold);
    if (!hold) return undefined;
    return { continue: true, entries: [...entries, { type: 'custom_message', ...customMessage(hold), display: true }] };
  });

  on('agent_settled', async (event, context) => {
    [held, lastMessage] = [false, undefined];
    await send('agent_settled', context, event);
  });

  on('session_shutdown', async (_, context) => {
    stopListening?.();
    await send('session_shutdown', context, {});
  });

  for (const name of ['ui_prompt_start', 'session_before_compact']) {
    on(name, async (_, context) => void (await send(name, context, {})));
  }
}

function customMessage(content: string): object {
  return { customType: 'harness-hub', content, display: false };
}
