import { isAbsolute } from 'node:path';
import type { Happening } from '../../core/events';
import { listOf, NOT_TYPED, objectOf, type Payload, textOf } from '../dialect';
import { ANY, filesIn, JSON_LINES, lineTranscripts, type Row, textsIn } from './files';
import { type Entry, type HistoryReader, OpenCalls, type Origin } from './history';

export const piHistory: HistoryReader = (source) => {
  const { site } = source;
  const setting = (): unknown => site.read({ path: site.inRoot('settings.json'), format: 'json' }, 'sessionDir');
  const moved = textOf(site.env.PI_CODING_AGENT_SESSION_DIR || setting()).replace(/^~(?=[\\/])/, () => site.home);
  const files = [
    ...filesIn(site.root, 'sessions', ANY, JSON_LINES),
    ...(isAbsolute(moved) ? filesIn(moved, JSON_LINES) : []),
  ];
  return lineTranscripts(source, files, piOrigin, (rows) =>
    piEntries(rows, {
      prompt: (text) => source.asHook('input', { text }),
      result: (message, input) => source.asHook('tool_result', { ...message, input }),
    }),
  );
};

/** How a harness that keeps its sessions in pi's format would have told its hooks of a message. */
interface Hooks {
  prompt(text: string, message: Payload): Happening | undefined;
  result(message: Payload, input: unknown): Happening | undefined;
}

function piOrigin({ type, id, cwd }: Payload): Origin | undefined {
  return type === 'session' ? { session: textOf(id), cwd: textOf(cwd) } : undefined;
}

/** The rows form a tree. Every branch of it did happen, so all are read. */
export async function* piEntries(rows: AsyncIterable<Row>, hooks: Hooks): AsyncGenerator<Entry> {
  const calls = new OpenCalls();
  for await (const { row, line } of rows) {
    if (row.type === 'custom_message') yield { line, time: row.timestamp, happening: NOT_TYPED };
    if (row.type !== 'message') continue;
    for (const happening of happeningsOf(objectOf(row.message), calls, hooks))
      yield { line, time: row.timestamp, happening };
  }
}

function happeningsOf(message: Payload, calls: OpenCalls, hooks: Hooks): (Happening | undefined)[] {
  const text = textsIn(message.content).join('\n');
  if (message.role === 'user') return [hooks.prompt(text, message)];
  if (message.role === 'toolResult') {
    // The calls of a script are listed with its result, without their output.
    const nested = listOf(objectOf(message.nestedCalls).calls).map(({ name, status, arguments: input }) =>
      hooks.result({ toolName: name, isError: status !== 'ok' }, input),
    );
    const call = calls.close(message.toolCallId);
    return [...nested, call && hooks.result(message, call.input)];
  }
  if (message.role !== 'assistant' || message.stopReason === 'error' || message.stopReason === 'aborted') return [];
  const uses = listOf(message.content).filter(({ type }) => type === 'toolCall');
  return [{ kind: 'answer', text }, ...uses.map(({ id, name, arguments: input }) => calls.open(id, name, input))];
}
