import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Happening } from '../../core/events';
import { listOf, objectOf, type Payload, textOf } from '../dialect';
import { actionOf, outputOf, read, search, shell, type ToolTable, web, write } from '../dialects/tools';
import { documentIn, filesIn, textsIn, transcriptsIn } from './files';
import { type Entry, type HistoryReader, TURN_GOES_ON } from './history';

const INDEX = 'sessions.json';

export const continueHistory: HistoryReader = async function* (source) {
  const { site } = source;
  // The index only saves opening every session.
  const index = listOf(await documentIn(site.inRoot('sessions', INDEX)).catch(() => []));
  const listed = new Map(index.map((entry) => [entry.sessionId, entry]));
  const files = filesIn(site.root, 'sessions', /\.json$/).filter((file) => basename(file) !== INDEX);
  yield* transcriptsIn(source, files, async (file) => {
    const session = basename(file, '.json');
    const { workspaceDirectory, dateCreated } = listed.get(session) ?? objectOf(await documentIn(file));
    const folder = textOf(workspaceDirectory);
    const start = Number(dateCreated) || Date.parse(textOf(dateCreated)) || statSync(file).mtimeMs;
    const cwd = folder.startsWith('file:') ? fileURLToPath(folder) : folder;
    return { session, cwd, file, entries: () => entriesOf(file, start) };
  });
};

/** Messages have no times. They get the session's, a millisecond apart to keep their order. */
async function* entriesOf(file: string, start: number): AsyncGenerator<Entry> {
  let time = start;
  for (const { message, toolCallStates } of listOf(objectOf(await documentIn(file)).history)) {
    const { role, content } = objectOf(message);
    if (role !== 'user' && role !== 'assistant') continue;
    const text = textsIn(content).join('\n');
    yield { time: time++, happening: { kind: role === 'user' ? 'prompt' : 'answer', text } };
    for (const state of listOf(toolCallStates)) yield { time: time++, happening: resultOf(state) };
  }
}

const FILE = ['filepath', 'file_path'];

/** Continue has no hooks, and so no dialect. Its command line and its extension name their tools differently. */
const TOOLS: ToolTable = {
  Bash: shell('command'),
  Read: read(FILE),
  List: read('dirpath'),
  Write: write(FILE),
  Edit: write(FILE),
  MultiEdit: write(FILE),
  Search: search('pattern', 'path'),
  Fetch: web('url'),
  run_terminal_command: shell('command'),
  read_file: read(FILE),
  create_new_file: write(FILE),
  edit_existing_file: write(FILE),
  single_find_and_replace: write(FILE),
  multi_edit: write(FILE),
  grep_search: search('query', 'path'),
  file_glob_search: search('pattern', 'path'),
  fetch_url_content: web('url'),
};

/** The command line gives an MCP tool its bare name, and the extension puts the server's in front. */
const MCP_NAME = /^(?:hub_)?(?<tool>.+)$/;

function resultOf({ toolCall, parsedArgs, status, output }: Payload): Happening {
  if (status !== 'done' && status !== 'errored') return TURN_GOES_ON;
  const [name, input] = [textOf(objectOf(objectOf(toolCall).function).name), objectOf(parsedArgs)];
  const action = actionOf(TOOLS, name, input, MCP_NAME);
  return {
    kind: 'after-tool',
    tool: { name, input, ...(action.kind === 'mcp' && !action.server ? { kind: 'other' } : action) },
    result: { status: status === 'done' ? 'ok' : 'failed', output: outputOf(output) },
  };
}
