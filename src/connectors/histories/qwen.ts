import { join, resolve } from 'node:path';
import type { Happening } from '../../core/events';
import { listOf, objectOf, type Payload, textOf } from '../dialect';
import { ANY, filesIn, JSON_LINES, lineTranscripts, originOnRow, type Row, textsIn } from './files';
import { claudeStyleResult, type Entry, type HistoryReader, OpenCalls, type Source } from './history';

export const qwenHistory: HistoryReader = (source) => {
  const { env, root } = source.site;
  const projects = join(resolve(env.QWEN_RUNTIME_DIR || root), 'projects');
  return lineTranscripts(source, filesIn(projects, ANY, 'chats', JSON_LINES), originOnRow, entriesOf);
};

async function* entriesOf(rows: AsyncIterable<Row>, source: Source): AsyncGenerator<Entry> {
  const calls = new OpenCalls();
  for await (const { row, line } of rows) {
    const place = { line, time: row.timestamp, cwd: textOf(row.cwd), branch: textOf(row.gitBranch) };
    for (const happening of happeningsOf(row, calls, source)) yield { ...place, happening };
  }
}

function happeningsOf(row: Payload, calls: OpenCalls, source: Source): (Happening | undefined)[] {
  const parts = listOf(objectOf(row.message).parts);
  const inParts = (field: string): Payload[] => listOf(parts.map((part) => part[field]).filter(Boolean));
  if (row.type === 'user' && (row.provenance ?? 'real_user') === 'real_user') {
    const prompt = textOf(objectOf(row.systemPayload).displayText) || textsIn(parts).join('\n');
    return [source.asHook('UserPromptSubmit', { prompt })];
  }
  if (row.type === 'assistant') {
    const opened = inParts('functionCall').map(({ id, name, args }) =>
      // A deferred tool is stored only as its wrapper.
      name === 'tool_call' ? calls.open(id, objectOf(args).name, objectOf(args).arguments) : calls.open(id, name, args),
    );
    return [{ kind: 'answer', text: textsIn(parts).join('') }, ...opened];
  }
  return inParts('functionResponse').map(({ id, response }) => {
    const { output, error } = objectOf(response);
    return claudeStyleResult(source, calls.close(id), { llmContent: output }, error);
  });
}
