import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unlessMissing } from '../../core/errors';
import type { Happening } from '../../core/events';
import { listOf, NOT_TYPED, objectOf, type Payload, textOf } from '../dialect';
import { ANY, filesIn, JSON_LINES, lineTranscripts, type Row, rowsOf, textsIn } from './files';
import { type Entry, type HistoryReader, type Origin, type Source, TURN_GOES_ON } from './history';

export const geminiHistory: HistoryReader = (source) => {
  const tmp = source.site.inRoot('tmp');
  const files = [...filesIn(tmp, ANY, 'chats', JSON_LINES), ...filesIn(tmp, ANY, 'chats', ANY, JSON_LINES)];
  return lineTranscripts(source, files, (row, file) => originOf(row, file, source), entriesOf);
};

/** A subagent's file is in a folder that is named after its session. */
function originOf({ sessionId }: Payload, file: string, { site }: Source): Origin | undefined {
  if (!sessionId) return undefined;
  const folder = dirname(file);
  const isSubagent = basename(folder) !== 'chats';
  const project = dirname(isSubagent ? dirname(folder) : folder);
  const listed = (): string | undefined =>
    Object.entries(objectOf(site.read({ path: site.inRoot('projects.json'), format: 'json' }, 'projects'))).find(
      ([, slug]) => slug === basename(project),
    )?.[0];
  const cwd = unlessMissing(() => readFileSync(join(project, '.project_root'), 'utf8').trim()) ?? listed() ?? '';
  return isSubagent
    ? { session: basename(folder), subagent: textOf(sessionId), cwd }
    : { session: textOf(sessionId), cwd };
}

/** The file is a change log. A first pass finds the copies that stand, so that no pass has to hold the messages. */
async function* entriesOf(rows: AsyncIterable<Row>, source: Source, file: string): AsyncGenerator<Entry> {
  const standing = await standingCopies(rowsOf(file, () => {}));
  const speakers = new Speakers();
  for await (const { row, line } of rows) {
    for (const message of messagesIn(row)) {
      const copy = standing.get(message.id);
      if (!copy || copy.line !== line) continue;
      const final = copy.patches.reduce(patched, message);
      const entries =
        final.type === 'user' && !speakers.isUser(final)
          ? [{ time: final.timestamp, happening: NOT_TYPED }]
          : entriesOfMessage(final, source);
      yield* entries.map((entry) => ({ ...entry, line }));
    }
  }
}

async function standingCopies(rows: AsyncIterable<Row>): Promise<Map<unknown, { line?: number; patches: Payload[] }>> {
  const copies = new Map<unknown, { line?: number; patches: Payload[] }>();
  for await (const { row, line } of rows) {
    if (row.$rewindTo) {
      const ids = [...copies.keys()];
      for (const id of ids.slice(Math.max(ids.indexOf(row.$rewindTo), 0))) copies.delete(id);
    }
    const patch = objectOf(row.$patch);
    for (const change of [patch, ...listOf(patch.updates)]) copies.get(change.id)?.patches.push(change);
    for (const id of [patch.removeIds].flat()) copies.delete(id);
    if (objectOf(row.$set).messages) copies.clear();
    for (const { id } of messagesIn(row)) copies.set(id, { line, patches: [] });
  }
  return copies;
}

function messagesIn(row: Payload): Payload[] {
  return row.id && !row.$patch ? [row] : listOf(objectOf(row.$set).messages);
}

function patched(message: Payload, { content = message.content, toolCalls }: Payload): Payload {
  const changes = listOf(toolCalls);
  const calls = listOf(message.toolCalls).map((call) => ({ ...call, ...changes.find(({ id }) => id === call.id) }));
  return { ...message, content, toolCalls: calls };
}

function entriesOfMessage(message: Payload, source: Source): Entry[] {
  const time = message.timestamp;
  if (message.type === 'user') return [{ time, happening: promptOf(message, source) }];
  if (message.type !== 'gemini') return [];
  return [
    { time, happening: { kind: 'answer', text: textsIn(message.content).join('') } },
    ...listOf(message.toolCalls).map((call) => ({ time: call.timestamp ?? time, happening: resultOf(call, source) })),
  ];
}

/** Tells the user's messages from those sent in the user's place: a held stop's reason, or "Please continue." */
class Speakers {
  private keepsTyped = false;
  private lastPrompt: { typed?: string; sent?: string } = {};

  /** Takes a session's user messages in order. */
  isUser({ content, displayContent }: Payload): boolean {
    const [sent, ...added] = textsIn(content);
    const [typed] = textsIn(displayContent ?? content);
    // Most clients keep what was typed apart once a hook has added to it. There, a prompt without that is a hook's.
    this.keepsTyped ||= Boolean(displayContent);
    if (this.keepsTyped && !displayContent && added.some(isHookContext)) return false;
    // In a turn with no tool call, the message that follows the prompt is shown with the prompt's own words.
    if (displayContent && typed === this.lastPrompt.typed && sent !== this.lastPrompt.sent) return false;
    this.lastPrompt = { typed, sent };
    return true;
  }
}

function isHookContext(text: string): boolean {
  return text.startsWith('<hook_context>');
}

function promptOf({ content, displayContent }: Payload, source: Source): Happening | undefined {
  const [first = '', ...added] = textsIn(displayContent ?? content);
  if (/^\s*<(?:session_context|state_snapshot)>/.test(first)) return NOT_TYPED;
  return source.asHook('BeforeAgent', { prompt: first + added.filter((text) => !isHookContext(text)).join('') });
}

function resultOf({ name, args, status, result, displayName }: Payload, source: Source): Happening | undefined {
  if (status !== 'success' && status !== 'error') return TURN_GOES_ON;
  const { output, error } = objectOf(objectOf(listOf(result)[0]?.functionResponse).response);
  const [text = ''] = textOf(output ?? error).split('\n\n<hook_context>', 1);
  return source.asHook('AfterTool', {
    tool_name: name,
    tool_input: args,
    tool_response: { llmContent: text.replace(/<\/?untrusted_context>/g, ''), error: status === 'error' },
    mcp_context: /^(?<tool_name>\S+) \((?<server_name>.+) MCP Server\)$/.exec(textOf(displayName))?.groups,
  });
}
