import { MCP_SERVER_NAME } from '../../core/product';
import { PATIENCE_SECONDS } from '../hookHeader';
import type { HubLink } from './hubLink';

interface Instance {
  readonly directory: string;
  readonly client: {
    readonly session: {
      get(request: object): Promise<{ data?: { parentID?: string } }>;
      promptAsync(request: object): Promise<{ error?: unknown }>;
    };
  };
}

type Input = { readonly sessionID: string };
type Part = { readonly id: string; readonly type: string; readonly state?: { readonly status: string } };
type Message = { readonly id: string; readonly agent?: string; readonly model?: object };
type BusEvent = { readonly type: string; readonly properties: Input & { part?: Part; error?: object } };

/** What the event that ends a turn does not say about it. */
interface Turn {
  readonly held: boolean;
  answer?: string;
  error?: object;
}

/** For OpenCode and its fork Kilo, which start it once for each project. */
export function openCodePlugin(hub: HubLink): object {
  return { server: async (instance: Instance) => (await hub.guarded(hooksFor)(hub, instance)) ?? {} };
}

function hooksFor(hub: HubLink, { directory, client }: Instance): object {
  const exitsWhenIdle = process.argv.includes('run');
  const roots = new Map<string, Promise<string | undefined>>();
  /** By session, the bus event that began its present context; `told` once the hub has heard of it. */
  const beginnings = new Map<string, string>();
  const turns = new Map<string, Turn>();
  const held = new Set<string>();
  /** By session, the message that began its latest turn. */
  const latest = new Map<string, Message>();
  let stopListening: (() => void) | undefined;
  let servers: string[] = [];
  const unfinished = new Set<Promise<unknown>>();

  /** A subagent is a child session, and counts towards the session at the top. */
  const rootOf = hub.guarded(async (id: string): Promise<string | undefined> => {
    const { data } = await client.session.get({ path: { id }, signal: AbortSignal.timeout(PATIENCE_SECONDS * 1000) });
    return data?.parentID && ((await rootOf(data.parentID)) ?? data.parentID);
  });

  async function placed(sessionID: string, payload: object): Promise<object> {
    if (!roots.has(sessionID)) roots.set(sessionID, rootOf(sessionID));
    return { directory, sessionID, rootID: await roots.get(sessionID), servers, ...payload };
  }

  async function send(event: string, sessionID: string, payload: object, id?: string): ReturnType<HubLink['send']> {
    return hub.send(event, await placed(sessionID, payload), id);
  }

  async function endTurn(id: string): Promise<void> {
    const turn = turns.get(id);
    if (!turn) return;
    turns.delete(id);
    await hub.sendStop(exitsWhenIdle ? 'session.idle.last' : 'session.idle', await placed(id, turn), (text) => {
      held.add(id);
      return startTurn(id, text);
    });
  }

  async function startTurn(id: string, text: string): Promise<boolean> {
    // Without its agent, a session that may only plan would go on as one that may edit.
    const { agent, model } = latest.get(id) ?? {};
    const body = { agent, model, parts: [{ type: 'text', text, synthetic: true }] };
    return !(await client.session.promptAsync({ path: { id }, body })).error;
  }

  function noteLatest(id: string, message: Message): void {
    const isKnown = latest.has(id);
    latest.set(id, message);
    if (isKnown || exitsWhenIdle) return;
    stopListening?.();
    stopListening = hub.listen([...latest.keys()], ({ session, text }) => startTurn(session, text));
  }

  const onEvent = hub.guarded(async ({ type, properties }: BusEvent) => {
    const { sessionID, part, error } = properties;
    const turn = turns.get(sessionID);
    if (type === 'session.created' || type === 'session.compacted') beginnings.set(sessionID, type);
    else if (type === 'session.error' && turn) turn.error = error;
    else if (type === 'session.idle') await endTurn(sessionID);
    else if (type === 'permission.asked' || type === 'question.asked') await send(type, sessionID, { properties });
    else if (type === 'message.part.updated' && part?.state?.status === 'error') {
      await send(type, sessionID, { properties }, part.id);
    }
  });

  return {
    config: hub.guarded((config: { mcp?: Record<string, object> }) => {
      servers = Object.keys(config.mcp ?? {});
      if (!hub.server) return;
      const { command, args } = hub.server;
      // The user's own entry can switch the server off.
      const entry = { type: 'local', command: [command, ...args], ...config.mcp?.[MCP_SERVER_NAME] };
      config.mcp = { ...config.mcp, [MCP_SERVER_NAME]: entry };
    }),

    'chat.message': hub.guarded(async ({ sessionID }: Input, output: { message: Message; parts: Part[] }) => {
      const { message, parts } = output;
      noteLatest(sessionID, message);
      turns.set(sessionID, { held: held.delete(sessionID) });
      const beginning = beginnings.get(sessionID);
      beginnings.set(sessionID, 'told');
      const outcomes = [
        beginning === 'told' ? {} : await send('session.start', sessionID, { beginning }),
        await send('chat.message', sessionID, { output: { parts: parts.filter(({ type }) => type === 'text') } }),
      ];
      const text = outcomes.flatMap(({ inject }) => inject ?? []).join('\n');
      const last = parts.at(-1);
      if (!text || !last) return;
      // A part without all three ids loses the prompt. Parts are sorted by id.
      const ids = { id: `${last.id}-hub${parts.length}`, sessionID, messageID: message.id };
      const injected = { ...ids, type: 'text', text, synthetic: true };
      parts.push(injected);
    }),

    async 'tool.execute.before'(input: Input, output: { args: object }): Promise<void> {
      const outcome = await hub.guarded(async () => {
        const { deny, rewrite } = await send('tool.execute.before', input.sessionID, { input, output });
        // A new object would be ignored.
        if (rewrite) Object.assign(output.args, rewrite);
        return { deny };
      })();
      if (outcome?.deny) throw new Error(outcome.deny);
    },

    'tool.execute.after': hub.guarded(async (input: Input, output: { output?: string; content?: object[] }) => {
      const { inject } = await send('tool.execute.after', input.sessionID, { input, output });
      if (!inject) return;
      if (output.content) output.content.push({ type: 'text', text: inject });
      else output.output += `\n\n${inject}`;
    }),

    'experimental.text.complete': hub.guarded(({ sessionID }: Input, { text }: { text: string }) => {
      const turn = turns.get(sessionID);
      if (turn) Object.assign(turn, { answer: text, error: undefined });
    }),

    'experimental.session.compacting': hub.guarded(({ sessionID }: Input) =>
      send('experimental.session.compacting', sessionID, {}),
    ),

    // The harness does not wait for bus events, and with no terminal it exits at the end of the turn.
    event: hub.guarded(async ({ event }: { event: BusEvent }) => {
      const work = onEvent(event);
      unfinished.add(work);
      await work;
      unfinished.delete(work);
    }),
    dispose: hub.guarded(async () => {
      stopListening?.();
      await Promise.all(unfinished);
      await Promise.all([...roots.keys()].map((id) => send('session.end', id, {})));
    }),
  };
}
