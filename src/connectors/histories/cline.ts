import { basename, dirname, join } from 'node:path';
import type { Happening } from '../../core/events';
import { decoded, listOf, objectOf, type Payload, textOf } from '../dialect';
import { textOfParts } from '../dialects/plugin';
import { ANY, documentIn, filesIn, transcriptsIn } from './files';
import { type Entry, type HistoryReader, OpenCalls, type Source } from './history';

export const clineHistory: HistoryReader = (source) => {
  const { site } = source;
  const files = filesIn(site.moved.CLINE_DATA_DIR ?? site.inRoot('data'), 'sessions', ANY, /\.messages\.json$/);
  return transcriptsIn(source, files, async (file) => {
    const session = basename(dirname(file));
    const name = basename(file, '.messages.json');
    const { cwd } = objectOf(await documentIn(join(dirname(file), `${session}.json`)));
    const subagent = name === session ? undefined : name;
    return { session, subagent, cwd: textOf(cwd), file, entries: () => entriesOf(file, source) };
  });
};

async function* entriesOf(file: string, source: Source): AsyncGenerator<Entry> {
  const calls = new OpenCalls();
  for (const message of listOf(objectOf(await documentIn(file)).messages)) {
    for (const happening of happeningsOf(message, calls, source)) yield { time: message.ts, happening };
  }
}

function happeningsOf(message: Payload, calls: OpenCalls, source: Source): (Happening | undefined)[] {
  const blocks = (wanted: string): Payload[] => listOf(message.content).filter(({ type }) => type === wanted);
  if (message.role === 'assistant') {
    const opened = blocks('tool_use').map(({ id, name, input }) => calls.open(id, name, input));
    return [{ kind: 'answer', text: textOfParts(message.content) }, ...opened];
  }
  const results = blocks('tool_result').map(({ tool_use_id, content, is_error }) => {
    const call = calls.close(tool_use_id);
    const result = { output: decoded(content), isError: is_error };
    return call && source.asHook('afterTool', { toolCall: { toolName: call.name, input: call.input }, result });
  });
  return results.length > 0 ? results : [source.asHook('beforeRun', { message })];
}
