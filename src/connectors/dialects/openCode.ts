import { pathToFileURL } from 'node:url';
import { parse as parseJsonc } from 'jsonc-parser';
import type { Happening, ToolCall } from '../../core/events';
import { MCP_SERVER_NAME } from '../../core/product';
import { type Dialect, objectOf, type Payload, TIMEOUT_SECONDS, textOf } from '../dialect';
import type { PluginForm } from '../launchers/pluginLoader';
import { type Attachment, joined, pluginFile, type RunSite } from '../running/attachment';
import type { ServerList, ServerShape } from '../servers';
import type { Site } from '../site';
import { pluginPoint, textOfParts } from './plugin';
import { callOf, edit, outputOf, patch, read, search, shell, type ToolTable, web, write } from './tools';

/** OpenCode's, and its fork Kilo's. Neither has a hook that can put a call to the user. */
export const OPENCODE_DIALECT: Dialect = {
  origin: ({ directory, sessionID, rootID }) => ({
    session: textOf(rootID || sessionID),
    subagent: rootID ? textOf(sessionID) : undefined,
    cwd: textOf(directory),
  }),
  points: {
    // There is no such hook. The plugin sends this before the first message of a session, or after a compaction.
    'session.start': pluginPoint(['inject'], ({ rootID, beginning }) => {
      if (rootID) return { kind: 'subagent-start' };
      const isCompacted = beginning === 'session.compacted';
      return { kind: 'session-start', reason: isCompacted ? 'compact' : beginning ? 'new' : 'resume' };
    }),
    'chat.message': pluginPoint(['inject'], ({ rootID, output }) =>
      rootID ? undefined : { kind: 'prompt', text: textOfParts(objectOf(output).parts) },
    ),
    'tool.execute.before': pluginPoint(
      ['deny', 'rewrite'],
      ({ input, output, servers }) => ({
        kind: 'before-tool',
        tool: toolCall(objectOf(input), objectOf(output).args, servers),
      }),
      TIMEOUT_SECONDS.approval,
    ),
    'permission.asked': pluginPoint([], () => ({ kind: 'notification', waitingForUser: true })),
    'question.asked': pluginPoint([], () => ({ kind: 'notification', waitingForUser: true })),
    'tool.execute.after': pluginPoint(['inject'], ({ input, output, servers }) => {
      const { exit = 0 } = objectOf(objectOf(output).metadata);
      const result = { status: exit === 0 ? 'ok' : 'failed', output: outputOf(output) } as const;
      return { kind: 'after-tool', tool: toolCall(objectOf(input), objectOf(input).args, servers), result };
    }),
    // A tool that throws or is denied shows only here.
    'message.part.updated': pluginPoint([], ({ properties, servers }) => {
      const part = objectOf(objectOf(properties).part);
      const { input, error } = objectOf(part.state);
      return {
        kind: 'after-tool',
        tool: toolCall(part, input, servers),
        result: { status: 'failed', output: textOf(error) },
      };
    }),
    'experimental.session.compacting': pluginPoint([], () => ({ kind: 'compaction' })),
    'session.idle': pluginPoint(['hold'], endOfTurn, TIMEOUT_SECONDS.heldStop),
    // The process is about to exit, so the text of a held stop would be lost.
    'session.idle.last': pluginPoint([], endOfTurn),
    // There is no such hook either. The plugin sends this for each of its sessions as the harness shuts down.
    'session.end': pluginPoint([], ({ rootID }) => (rootID ? undefined : { kind: 'session-end' })),
  },
};

export function openCodeForm(harness: string): PluginForm {
  return { harness, idle: (name) => `{ id: ${name}, server: async () => ({}) }` };
}

/** `variable` holds settings that are merged over all files. Those that it holds already are kept. */
export function openCodeAttachment(site: RunSite, variable: string): Attachment {
  const config = joined(parseJsonc(site.env[variable] ?? ''), { plugin: [pathToFileURL(pluginFile(site)).href] });
  return { env: { [variable]: JSON.stringify(config) } };
}

/** All of these files are merged. Those that exist come first, so that a copied server starts no new one. */
export function openCodeServers(site: Site, names: readonly string[]): ServerList[] {
  return names
    .map((name) => site.inRoot(name))
    .sort((a, b) => Number(site.exists(b)) - Number(site.exists(a)))
    .map((path) => ({ file: { path, format: 'jsonc' }, at: ['mcp'], shape: SERVER_SHAPE }));
}

const SERVER_SHAPE: ServerShape = {
  stdio: { type: 'local' },
  commandIsList: true,
  envKey: 'environment',
  http: { fixed: { type: 'remote' } },
  sse: { fixed: { type: 'remote' } },
  reference: '{env:NAME}',
};

const TOOLS: ToolTable = {
  bash: shell('command', 'workdir'),
  background_process: (input) => (input.command ? shell('command', 'workdir')(input) : { kind: 'other' }),
  read: read('filePath'),
  write: write('filePath', 'content'),
  edit: edit('filePath', { before: 'oldString', after: 'newString', all: 'replaceAll' }),
  notebook_read: read('path'),
  notebook_edit: write('path'),
  apply_patch: patch('patchText'),
  grep: search('pattern', 'path'),
  glob: search('pattern', 'path', 'name'),
  webfetch: web('url'),
  websearch: web('query'),
};

/** Nothing marks `<server>_<tool>` as an MCP tool's name, so the plugin lists the configured servers. */
function toolCall({ tool, callID }: Payload, args: unknown, servers: unknown): ToolCall {
  const call = callOf(TOOLS, { name: tool, input: args, id: callID });
  const { name } = call;
  const [server] = [MCP_SERVER_NAME, servers]
    .flat()
    .map(textOf)
    .filter((each) => each && name.startsWith(`${each.replace(/[^\w-]/g, '_')}_`))
    .sort((a, b) => b.length - a.length);
  return server && call.kind === 'other' ? { ...call, kind: 'mcp', server, tool: name.slice(server.length + 1) } : call;
}

function endOfTurn({ rootID, error, answer, held }: Payload): Happening {
  if (rootID) return { kind: 'subagent-stop' };
  if (!error) return { kind: 'stop', answer: textOf(answer), held: held === true };
  const { name, data } = objectOf(error);
  if (name === 'MessageAbortedError') return { kind: 'interrupt' };
  return { kind: 'failure', message: textOf(objectOf(data).message ?? name) };
}
