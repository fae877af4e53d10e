import type { Happening } from '../../core/events';
import { decoded, NOT_TYPED, objectOf, type Payload, textOf } from '../dialect';
import { outputOf } from '../dialects/tools';
import { originInProjects, projectFiles } from './claudeCode';
import { lineTranscripts, type Row, textsIn } from './files';
import { claudeStyleResult, type Entry, type HistoryReader, OpenCalls, type Source } from './history';

export const codeBuddyHistory: HistoryReader = (source) =>
  lineTranscripts(source, projectFiles(source), originInProjects, entriesOf);

async function* entriesOf(rows: AsyncIterable<Row>, source: Source): AsyncGenerator<Entry> {
  const calls = new OpenCalls();
  for await (const { row, line } of rows) {
    yield { line, time: row.timestamp, cwd: textOf(row.cwd), happening: happeningOf(row, calls, source) };
  }
}

function happeningOf(row: Payload, calls: OpenCalls, source: Source): Happening | undefined {
  const { isMeta, isCompactInternal, toolResult } = objectOf(row.providerData);
  if (row.type === 'function_call') {
    const input = objectOf(decoded(row.arguments));
    // A deferred tool is stored only as its wrapper.
    const isWrapped = row.name === 'DeferExecuteTool';
    return calls.open(row.callId, isWrapped ? input.toolName : row.name, isWrapped ? input.params : input);
  }
  if (row.type === 'function_call_result') {
    const output = withoutReminders(outputOf(row.output));
    const hasFailed = row.status !== 'completed' || objectOf(objectOf(toolResult).rawResponse).is_error;
    return claudeStyleResult(source, calls.close(row.callId), output, hasFailed ? output : undefined);
  }
  if (row.type !== 'message') return undefined;
  if (isMeta || isCompactInternal) return NOT_TYPED;
  const text = textsIn(row.content).map(withoutReminders).join('\n');
  if (row.role === 'assistant') return { kind: 'answer', text };
  return row.role === 'user' ? source.asHook('UserPromptSubmit', { prompt: text }) : undefined;
}

/** They come after the text itself. */
function withoutReminders(text: string): string {
  return text.trimEnd().endsWith('</system-reminder>') ? (text.split('<system-reminder', 1)[0] ?? '') : text;
}
