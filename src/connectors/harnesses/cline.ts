import type { Happening, ToolCall } from '../../core/events';
import { pathsOf } from '../../core/machine';
import { type HookPoint, objectOf, type Payload, textOf } from '../dialect';
import { pluginPoint, textOfParts } from '../dialects/plugin';
import { callOf, commandLine, edit, outputOf, patch, type ToolTable, write } from '../dialects/tools';
import type { Harness } from '../harness';
import { type PluginForm, pluginLoader } from '../launchers/pluginLoader';
import { type ConfigFile, server, skill } from '../parts';
import { WAKE_NOTICE } from '../running/waking';
import type { ServerShape } from '../servers';
import type { Site } from '../site';

/** Cline gives up on a hook that takes longer, and switches off a plugin that keeps doing so. */
const LONGEST_HOOK_SECONDS = 3;

export const cline: Harness = {
  id: 'cline',
  name: 'Cline',
  proof: 'live',
  program: 'cline',
  open: (prompt) => ['-i', prompt],
  // It would approve every tool, and run them in a daemon that outlives the worker.
  headless: { args: ['--auto-approve', 'false'], promptIsArgument: true, env: { CLINE_SESSION_BACKEND_MODE: 'local' } },
  resume: (session) => ['--id', session],
  dialect: {
    origin: ({ sessionId, agentId, parentAgentId, cwd }) => ({
      session: textOf(sessionId),
      subagent: parentAgentId ? textOf(agentId) : undefined,
      cwd: textOf(cwd),
    }),
    points: {
      beforeRun: point(['inject'], ({ parentAgentId, message }) =>
        parentAgentId ? { kind: 'subagent-start' } : { kind: 'prompt', text: typedByUser(objectOf(message)) },
      ),
      // A plugin can demand approval, but its terminal UI grants that unseen while auto-approve is on, as it is by default.
      beforeTool: point(['inject', 'deny', 'rewrite'], (payload) => ({
        kind: 'before-tool',
        tool: toolCall(payload),
      })),
      afterTool: point(['inject'], afterTool),
      afterRun: point([], endOfRun),
    },
  },
  wake: { proof: 'live' },
  limits: [
    "Its editor extensions get the hub's tools and skill, but no capture, recall or guard: they load no plugins, and " +
      'their one hook file for each event is left to you.',
    'A hook has 3 seconds, too few to wait for a person, so a call that needs approval is denied: use `guard allow`.',
    'With no terminal UI, it prints a harmless "[plugin-sandbox]" notice for any plugin that watches tools.',
  ],
  userStep: 'Start a new session of the Cline CLI.',
  // The daemon starts every server in the folder of its first session.
  mcpCaller: { serverRunsInProject: false },
  history: 'cline',
  wiring: {
    movedBy: ['CLINE_DIR', 'CLINE_DATA_DIR', 'CLINE_MCP_SETTINGS_PATH'],
    root: (host) => host.moved.CLINE_DIR ?? host.inHome('.cline'),
    parts: (site) => [
      pluginLoader(site, PLUGIN, site.inRoot('plugins', 'harness-hub.js')),
      // The editor extensions read this file too, and keep the user's choices in the entry.
      server(mcpSettings(site), ['mcpServers'], site.server, { adjustable: ['autoApprove', 'disabled', 'timeout'] }),
      ...skill(site, site.inHome('.agents', 'skills')),
    ],
    projectParts: (site) => [pluginLoader(site, PLUGIN, site.inRoot('.cline', 'plugins', 'harness-hub.js'))],
    servers: (site) => [{ file: mcpSettings(site), at: ['mcpServers'], shape: SERVER_SHAPE }],
  },
};

const PLUGIN: PluginForm = {
  harness: 'cline',
  idle: (name) => `{ name: ${name}, manifest: { capabilities: ["hooks"] }, hooks: {} }`,
};

const SERVER_SHAPE: ServerShape = { http: { fixed: { type: 'streamableHttp' } }, sse: { fixed: { type: 'sse' } } };

const MCP_NAME = /^(?<server>.+?)__(?<tool>.+)$/;

/** Hooks see what the model wrote, and these tools take one item or many, bare or under any of several names. */
const ITEM_FIELDS = {
  run_commands: ['commands', 'command', 'cmd'],
  read_files: ['files', 'file_paths', 'paths', 'path', 'file_path', 'filePath'],
  search_codebase: ['queries', 'query'],
  fetch_web_content: ['requests', 'url'],
  apply_patch: ['input'],
};

const TOOLS: ToolTable = {
  run_commands: (input) => ({ kind: 'shell', command: asOneScript(itemsIn(input, ITEM_FIELDS.run_commands)) }),
  read_files: (input) => ({ kind: 'read', paths: itemsIn(input, ITEM_FIELDS.read_files) }),
  search_codebase: (input) => ({
    kind: 'search',
    by: 'content',
    pattern: itemsIn(input, ITEM_FIELDS.search_codebase).join(' '),
    paths: [],
  }),
  fetch_web_content: (input) => ({ kind: 'web', target: itemsIn(input, ITEM_FIELDS.fetch_web_content).join(' ') }),
  editor: (input) => {
    if (input.insert_line != null) return write('path')(input);
    return edit('path', { before: 'old_text', after: 'new_text' })({ ...input, old_text: input.old_text ?? '' });
  },
  apply_patch: patch('input'),
};

const DEEPEST_ITEM = 4;

function itemsIn(value: unknown, fields: readonly string[], depth = 0): string[] {
  if (typeof value === 'string') return [value];
  if (!value || depth > DEEPEST_ITEM) return [];
  const { command, args } = objectOf(value);
  const isProgram = typeof command === 'string' && Array.isArray(args) && args.length > 0;
  const inner = Array.isArray(value) ? value : fields.map((field) => objectOf(value)[field]);
  return inner.flatMap((item) =>
    isProgram && item === command ? commandLine([command, ...args]) : itemsIn(item, fields, depth + 1),
  );
}

/** Each command has a shell of its own, so a change of folder must not seem to hold for the next. */
function asOneScript(commands: readonly string[]): string {
  const wouldLeak = (command: string, index: number): boolean =>
    index < commands.length - 1 && /\b(?:cd|pushd)\b/.test(command);
  return commands.map((command, index) => (wouldLeak(command, index) ? `(\n${command}\n)` : command)).join('\n');
}

function point(can: HookPoint['can'], read: HookPoint['read']): HookPoint {
  return pluginPoint(can, read, LONGEST_HOOK_SECONDS);
}

function toolCall(payload: Payload): ToolCall {
  const { toolName, toolCallId, input: written } = objectOf(payload.toolCall);
  const name = textOf(toolName);
  const isBare = typeof written === 'string' || Array.isArray(written);
  const [field = 'input'] = Object.entries(ITEM_FIELDS).find(([tool]) => tool === name)?.[1] ?? [];
  return callOf(TOOLS, { name, input: isBare ? { [field]: written } : written, id: toolCallId }, MCP_NAME);
}

/** A call in which one command failed still counts as a success, so each item's own word is needed. */
function afterTool(payload: Payload): Happening {
  const { output, isError } = objectOf(payload.result);
  const items = [output].flat();
  const hasFailed = isError || items.some((item) => objectOf(item).success === false);
  const text = items.map((item) => outputOf(item) || textOf(objectOf(item).error)).join('\n');
  return { kind: 'after-tool', tool: toolCall(payload), result: { status: hasFailed ? 'failed' : 'ok', output: text } };
}

function endOfRun({ parentAgentId, result }: Payload): Happening {
  const { status, outputText, error } = objectOf(result);
  if (parentAgentId) return { kind: 'subagent-stop' };
  if (status === 'aborted') return { kind: 'interrupt' };
  if (status === 'failed') return { kind: 'failure', message: textOf(error) };
  return { kind: 'stop', answer: textOf(outputText), held: false };
}

/** Cline's own reminders are user messages too. */
function typedByUser({ role, content, metadata }: Payload): string {
  if (role !== 'user' || objectOf(metadata).displayRole === 'system') return '';
  const text = textOfParts(content);
  if (text.includes(WAKE_NOTICE)) return '';
  return /^<user_input\b[^>]*>(.*)<\/user_input>/s.exec(text)?.[1] ?? text;
}

function mcpSettings(site: Site): ConfigFile {
  const { CLINE_MCP_SETTINGS_PATH, CLINE_DATA_DIR = site.inRoot('data') } = site.moved;
  const path = CLINE_MCP_SETTINGS_PATH ?? pathsOf(site).join(CLINE_DATA_DIR, 'settings', 'cline_mcp_settings.json');
  return { path, format: 'json' };
}
