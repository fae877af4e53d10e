import { basename, dirname } from 'node:path';
import type { Happening } from '../../core/events';
import { listOf, NOT_TYPED, objectOf, type Payload, textOf } from '../dialect';
import { outputOf } from '../dialects/tools';
import { ANY, filesIn, JSON_LINES, lineTranscripts, originOnRow, type Row, textsIn } from './files';
import { claudeStyleResult, type Entry, type HistoryReader, OpenCalls, type Origin, type Source } from './history';

export const claudeCodeHistory: HistoryReader = (source) =>
  lineTranscripts(source, projectFiles(source), originInProjects, entriesOf);

/** CodeBuddy lays out its files the same way. */
export function projectFiles({ site }: Source): string[] {
  const projects = site.inRoot('projects');
  return [...filesIn(projects, ANY, JSON_LINES), ...filesIn(projects, ANY, ANY, 'subagents', JSON_LINES)];
}

export function originInProjects(row: Payload, file: string): Origin | undefined {
  const origin = originOnRow(row);
  if (!origin || basename(dirname(file)) !== 'subagents') return origin;
  const subagent = basename(file, '.jsonl').replace(/^agent-/, '');
  return { ...origin, session: basename(dirname(dirname(file))), subagent };
}

async function* entriesOf(rows: AsyncIterable<Row>, source: Source): AsyncGenerator<Entry> {
  const calls = new OpenCalls();
  const seen = new Set<unknown>();
  for await (const { row, line } of rows) {
    const happenings = seen.has(row.uuid) ? [] : happeningsOf(row, calls, source);
    if (happenings.length === 0) continue;
    if (row.uuid) seen.add(row.uuid);
    const place = {
      ...originOnRow(row),
      line,
      time: row.timestamp,
      subagent: row.isSidechain ? textOf(row.agentId) || 'sidechain' : undefined,
      branch: row.gitBranch === 'HEAD' ? undefined : textOf(row.gitBranch),
    };
    for (const happening of happenings) yield { ...place, happening };
  }
}

function happeningsOf(row: Payload, calls: OpenCalls, source: Source): (Happening | undefined)[] {
  if (row.type === 'assistant') return fromModel(row, calls);
  if (row.type === 'user') return fromUser(row, calls, source);
  // What is typed while the model works gets no user row. The harness queues its own notices the same way.
  const { type, commandMode, isMeta, prompt } = objectOf(row.attachment);
  return type === 'queued_command' && commandMode === 'prompt' && !isMeta ? [promptOf(prompt, source)] : [];
}

function fromModel({ message, isApiErrorMessage }: Payload, calls: OpenCalls): Happening[] {
  const { content, model, stop_reason } = objectOf(message);
  if (isApiErrorMessage || model === '<synthetic>') return [];
  const uses = listOf(content).filter(({ type }) => type === 'tool_use');
  if (uses.length > 0 || stop_reason === 'tool_use')
    return uses.map(({ id, name, input }) => calls.open(id, name, input));
  return [{ kind: 'answer', text: textsIn(content).join('\n') }];
}

function fromUser(row: Payload, calls: OpenCalls, source: Source): (Happening | undefined)[] {
  const { content } = objectOf(row.message);
  const results = listOf(content).filter(({ type }) => type === 'tool_result');
  if (results.length > 0) {
    return results.map(({ tool_use_id, content: told, is_error }) => {
      const response = (results.length === 1 && row.toolUseResult) || told;
      return claudeStyleResult(source, calls.close(tool_use_id), response, is_error ? outputOf(told) : undefined);
    });
  }
  return [row.isMeta || row.isCompactSummary ? NOT_TYPED : promptOf(content, source)];
}

function promptOf(content: unknown, source: Source): Happening | undefined {
  const text = textsIn(content)
    .filter((part) => !ADDED_TEXT.test(part))
    .join('\n');
  if (text.startsWith('[Request interrupted by user')) return { kind: 'interrupt' };
  return source.asHook('UserPromptSubmit', { prompt: asTyped(text) });
}

/** What the editor adds to a prompt, and the commands that run without the model. */
const ADDED_TEXT = /^\s*<(?:system-reminder|ide_\w+|command-name|local-command-\w+|bash-\w+)>/;

/** A slash command is stored taken apart. */
function asTyped(text: string): string {
  if (!text.startsWith('<command-message>')) return text;
  const inTag = (tag: string): string => text.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0] ?? '';
  return `${inTag('command-name')} ${inTag('command-args')}`;
}
