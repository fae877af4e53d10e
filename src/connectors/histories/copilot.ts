import type { Happening } from '../../core/events';
import { NOT_TYPED, objectOf, type Payload, textOf } from '../dialect';
import { ANY, filesIn, lineTranscripts, type Row } from './files';
import { type Entry, type HistoryReader, OpenCalls, type Origin, type Source } from './history';

export const copilotHistory: HistoryReader = (source) =>
  lineTranscripts(source, filesIn(source.site.root, 'session-state', ANY, 'events.jsonl'), originOf, entriesOf);

function originOf({ type, data }: Payload): Origin | undefined {
  const { sessionId, context } = objectOf(data);
  return type === 'session.start' ? { session: textOf(sessionId), cwd: textOf(objectOf(context).cwd) } : undefined;
}

async function* entriesOf(rows: AsyncIterable<Row>, source: Source): AsyncGenerator<Entry> {
  const calls = new OpenCalls();
  let context: Payload = {};
  let heldWith: unknown;
  for await (const { row, line } of rows) {
    const data = objectOf(row.data);
    if (row.type === 'session.start' || row.type === 'session.resume') context = objectOf(data.context ?? context);
    if (row.type === 'session.context_changed') context = data;
    // The reason for a held stop comes back as if the user had typed it.
    if (row.type === 'hook.end' && data.hookType === 'agentStop') heldWith = objectOf(data.output).reason;
    const isHeldStop = row.type === 'user.message' && data.content === heldWith;
    if (isHeldStop) heldWith = undefined;
    yield {
      line,
      time: row.timestamp,
      cwd: textOf(context.cwd),
      branch: textOf(context.branch),
      subagent: textOf(row.agentId),
      happening: isHeldStop ? NOT_TYPED : happeningOf(row.type, data, calls, source),
    };
  }
}

const HOOK_GUIDANCE = /\n\nTool "[^"\n]*" \w+\. Additional guidance from /;

function happeningOf(type: unknown, data: Payload, calls: OpenCalls, source: Source): Happening | undefined {
  switch (type) {
    case 'user.message':
      return source.asHook('userPromptSubmitted', { prompt: data.content });
    case 'assistant.message':
      return { kind: 'answer', text: textOf(data.content) };
    case 'abort':
      return { kind: 'interrupt' };
    case 'tool.execution_start':
      return calls.open(data.toolCallId, data.toolName, data.arguments);
    case 'tool.execution_complete': {
      const call = calls.close(data.toolCallId);
      if (!call) return undefined;
      const [text] = textOf(objectOf(data.result).content ?? objectOf(data.error).message).split(HOOK_GUIDANCE, 1);
      const payload = {
        toolName: call.name,
        toolArgs: call.input,
        toolResult: { textResultForLlm: text },
        error: text,
      };
      return source.asHook(data.success ? 'postToolUse' : 'postToolUseFailure', payload);
    }
    default:
      return undefined;
  }
}
