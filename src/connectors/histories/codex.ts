import type { Happening } from '../../core/events';
import { plural } from '../../core/text/text';
import { decoded, NOT_TYPED, objectOf, type Payload, textOf } from '../dialect';
import { outputOf } from '../dialects/tools';
import { ANY, filesIn, JSON_LINES, lineTranscripts, type Row, textsIn } from './files';
import {
  claudeStyleResult,
  type Entry,
  type HistoryReader,
  OpenCalls,
  type Origin,
  type Source,
  TURN_GOES_ON,
} from './history';

export const codexHistory: HistoryReader = async function* (source) {
  const { root } = source.site;
  const rollouts = (name: RegExp): string[] => [
    ...filesIn(root, 'sessions', ANY, ANY, ANY, name),
    ...filesIn(root, 'archived_sessions', name),
  ];
  const files = new Set(rollouts(JSON_LINES));
  yield* lineTranscripts(source, [...files], originOf, entriesOf);
  const packed = rollouts(/\.jsonl\.zst$/).filter((file) => !files.has(file.replace(/\.zst$/, '')));
  if (packed.length > 0)
    throw new Error(
      `${root} holds ${plural(packed.length, 'compressed session')}. Unpack each .jsonl.zst with \`zstd -d\` to import it.`,
    );
};

function originOf({ type, payload }: Payload): Origin | undefined {
  if (type !== 'session_meta') return undefined;
  const { id, session_id, cwd, source } = objectOf(payload);
  const parent = objectOf(objectOf(objectOf(source).subagent).thread_spawn).parent_thread_id;
  const session = textOf(session_id ?? parent ?? id);
  return { session, subagent: session === id ? undefined : textOf(id), cwd: textOf(cwd) };
}

async function* entriesOf(rows: AsyncIterable<Row>, source: Source): AsyncGenerator<Entry> {
  const calls = new OpenCalls();
  let meta: Payload | undefined;
  let cwd: string | undefined;
  for await (const { row, line } of rows) {
    const payload = objectOf(row.payload);
    if (row.type === 'session_meta') meta ??= payload;
    if (row.type === 'turn_context') cwd = textOf(payload.cwd);
    const happening =
      payload.type === 'turn_aborted'
        ? ({ kind: 'interrupt' } as const)
        : meta?.history_mode === 'paginated'
          ? fromItem(payload, source)
          : fromOlderRow(payload, calls, source);
    yield { line, time: row.timestamp, cwd, branch: textOf(objectOf(meta?.git).branch), happening };
  }
}

/** The other rows repeat the items, with injected text mixed in. */
function fromItem(payload: Payload, source: Source): Happening | undefined {
  if (textOf(payload.type).endsWith('_call')) return TURN_GOES_ON;
  const item = payload.type === 'item_completed' ? objectOf(payload.item) : {};
  const result = (name: string, input: unknown, response: unknown): Happening | undefined =>
    ended(claudeStyleResult(source, { name, input }, response, undefined), item.status === 'completed');
  switch (item.type) {
    case 'UserMessage':
      return source.asHook('UserPromptSubmit', { prompt: textsIn(item.content).join('\n') });
    case 'HookPrompt':
      return NOT_TYPED;
    case 'AgentMessage':
      return answer(textsIn(item.content).join(''), item.phase);
    case 'CommandExecution':
      return result('Bash', { command: scriptOf(item.command) }, item.aggregated_output);
    case 'FileChange':
      return result('apply_patch', { command: patchHeaders(objectOf(item.changes)) }, item);
    case 'McpToolCall':
      return result(`mcp__${textOf(item.server)}__${textOf(item.tool)}`, item.arguments, item.result);
    default:
      return undefined;
  }
}

const SHELL_TOOLS = ['exec_command', 'shell_command', 'shell'];

/** Rollouts from before there were items. */
function fromOlderRow(payload: Payload, calls: OpenCalls, source: Source): Happening | undefined {
  const { type, call_id, name, namespace, message } = payload;
  if (type === 'user_message') return source.asHook('UserPromptSubmit', { prompt: message });
  if (type === 'agent_message') return answer(textOf(message), payload.phase);
  if (type === 'message' && textsIn(payload.content)[0]?.startsWith('<hook_prompt')) return NOT_TYPED;
  if (type === 'local_shell_call')
    return calls.open(call_id, 'Bash', { command: scriptOf(objectOf(payload.action).command) });
  if (type === 'custom_tool_call') return calls.open(call_id, name, { command: payload.input });
  if (type === 'function_call') {
    const input = objectOf(decoded(payload.arguments));
    return SHELL_TOOLS.includes(textOf(name))
      ? calls.open(call_id, 'Bash', { command: scriptOf(input.cmd ?? input.command) })
      : calls.open(call_id, [namespace, name].map(textOf).filter(Boolean).join('__'), input);
  }
  if (type !== 'function_call_output' && type !== 'custom_tool_call_output') return undefined;
  const call = calls.close(call_id);
  const { output, exitCode } = unwrapped(payload.output);
  // A patch that does not apply has no exit code. It changed no file, and leaves neither an item nor a hook's call.
  if (call?.name === 'apply_patch' && exitCode === undefined) return undefined;
  const happening = claudeStyleResult(source, call, output, undefined);
  return exitCode === undefined ? happening : ended(happening, exitCode === 0);
}

const OUTPUT_HEADING = /^(?:Chunk ID|Exit code|Wall time): .*\n(?:.+\n){0,5}?Output:\n?/;

/** The model gets a tool's output under a heading or, in the oldest rollouts, inside JSON. */
function unwrapped(told: unknown): { output: string; exitCode?: number } {
  const text = outputOf(told);
  const { output, metadata } = objectOf(decoded(text));
  const { exit_code } = objectOf(metadata);
  if (typeof exit_code === 'number') return { output: textOf(output), exitCode: exit_code };
  const heading = OUTPUT_HEADING.exec(text)?.[0] ?? '';
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)$/m.exec(heading)?.[1];
  return { output: text.slice(heading.length), exitCode: code === undefined ? undefined : Number(code) };
}

/** Unlike a hook, a rollout says how a command ended. */
function ended(happening: Happening | undefined, isOk: boolean): Happening | undefined {
  if (happening?.kind !== 'after-tool') return happening;
  return { ...happening, result: { ...happening.result, status: isOk ? 'ok' : 'failed' } };
}

function answer(text: string, phase: unknown): Happening | undefined {
  return phase === 'commentary' ? undefined : { kind: 'answer', text };
}

/** What the model wrote, without the shell that Codex put around it. */
function scriptOf(command: unknown): string {
  const words = [command].flat().map(textOf);
  return /^(?:-l?c|-command|\/c)$/i.test(words.at(-2) ?? '') ? textOf(words.at(-1)) : words.join(' ');
}

function patchHeaders(changes: Payload): string {
  return Object.entries(changes)
    .flatMap(([path, change]) => [path, textOf(objectOf(change).move_path)])
    .filter(Boolean)
    .map((path) => `*** Update File: ${path}`)
    .join('\n');
}
