import type { Happening, ToolCall } from '../../core/events';
import { pathsOf } from '../../core/machine';
import { orConfigError } from '../configError';
import { type HookPoint, objectOf, type Payload, textOf } from '../dialect';
import { pluginPoint, textOfParts } from '../dialects/plugin';
import { callOf, edit, PI_EDIT, patch, read, shell, type ToolTable, typing, web, write } from '../dialects/tools';
import type { Harness, Review } from '../harness';
import { PLUGIN_NAME, PLUGIN_NOTICE, type PluginForm, pluginLoader } from '../launchers/pluginLoader';
import { type ConfigFile, type Part, server, skill } from '../parts';
import type { ServerShape } from '../servers';
import type { Site } from '../site';

/** OpenClaw blocks a tool whose hook takes longer. */
const LONGEST_HOOK_SECONDS = 15;

export const openclaw: Harness = {
  id: 'openclaw',
  name: 'OpenClaw',
  proof: 'live',
  program: 'openclaw',
  open: (prompt) => ['tui', '--local', '--message', prompt],
  headless: { refused: 'Its one way to run in a given folder, `agent exec`, lets every command run by default.' },
  shellVariable: 'OPENCLAW_SHELL',
  dialect: {
    origin: ({ ctx }) => {
      const { sessionId, workspaceDir } = objectOf(ctx);
      const session = textOf(sessionId);
      return { session, subagent: isSubagent(objectOf(ctx)) ? session : undefined, cwd: textOf(workspaceDir) };
    },
    points: {
      before_prompt_build: { ...point(['inject'], startOfRun), textMayVanish: true },
      // The tool behind the wrapper fires this hook too.
      before_tool_call: point(['deny', 'ask', 'rewrite'], ({ toolName, params, toolCallId }) =>
        toolName === WRAPPER ? undefined : { kind: 'before-tool', tool: toolCall(toolName, params, toolCallId) },
      ),
      tool_result: point(['inject'], afterTool),
      before_agent_finalize: point([], ({ lastAssistantMessage, stopHookActive }, context) =>
        isSubagent(context)
          ? { kind: 'subagent-stop' }
          : { kind: 'stop', answer: textOf(lastAssistantMessage), held: stopHookActive === true },
      ),
      agent_end: point([], ({ success, error }) => (success ? undefined : { kind: 'failure', message: textOf(error) })),
      before_compaction: point([], () => ({ kind: 'compaction' })),
      session_end: point([], () => ({ kind: 'session-end' })),
    },
  },
  limits: [
    'Its Codex and Copilot runtimes fire fewer hooks, and the guard has not been tried in them.',
    'Keys that are sent to a running command by name or as hex are not judged.',

    'With no terminal UI, a call that needs approval is denied, and the model is not told why.',
    'It ignores a held stop once the turn has run a command.',
    'Text that comes with a prompt stays for that turn only, so a message is only announced there, and follows the next tool.',
    'An idle session is not woken.',
    "The project is the agent's workspace.",
    'To connect a profile, set OPENCLAW_STATE_DIR to its folder.',
  ],
  userStep: 'Restart the Gateway if it is running: openclaw gateway restart.',
  mcpCaller: { serverRunsInProject: false },
  history: 'openclaw',
  wiring: {
    movedBy: ['OPENCLAW_STATE_DIR', 'OPENCLAW_HOME', 'OPENCLAW_CONFIG_PATH'],
    root: (host) =>
      host.moved.OPENCLAW_STATE_DIR ?? pathsOf(host).join(host.moved.OPENCLAW_HOME ?? host.home, '.openclaw'),
    parts: (site) => [
      ...pluginFiles(site),
      ...switches(site),
      server(config(site), ['mcp', 'servers'], site.server),
      ...skill(site, site.inHome('.agents', 'skills')),
    ],
    servers: (site) => [{ file: config(site), at: ['mcp', 'servers'], shape: SERVER_SHAPE }],
    review,
  },
};

const PLUGIN: PluginForm = { harness: 'openclaw', idle: (name) => `{ id: ${name}, register() {} }` };

const SERVER_SHAPE: ServerShape = {
  http: { fixed: { transport: 'streamable-http' } },
  sse: {},
  reference: '${NAME}',
};

/** By default the model reaches MCP and plugin tools only through this one. */
const WRAPPER = 'tool_call';
const MCP_NAME = /^(?<server>.+?)__(?<tool>.+)$/;

const TOOLS: ToolTable = {
  exec: shell('command', 'workdir'),
  process: typing(['data', 'text', 'literal']),
  read: read('path'),
  ls: read('path'),
  write: write('path', 'content'),
  edit: edit('path', PI_EDIT),
  apply_patch: patch('input'),
  web_fetch: web('url'),
  web_search: web('query'),
};

function point(can: HookPoint['can'], read: (event: Payload, context: Payload) => Happening | undefined): HookPoint {
  return pluginPoint(can, ({ event, ctx }) => read(objectOf(event), objectOf(ctx)), LONGEST_HOOK_SECONDS - 1);
}

function isSubagent({ sessionKey }: Payload): boolean {
  return textOf(sessionKey).includes(':subagent:');
}

/** Heartbeats, schedules and other sessions also start runs. */
function startOfRun({ currentUserMessage, prompt }: Payload, context: Payload): Happening {
  if (isSubagent(context)) return { kind: 'subagent-start' };
  const { kind = 'external_user' } = objectOf(context.inputProvenance);
  const isTyped = (context.trigger ?? 'user') === 'user' && kind === 'external_user';
  return { kind: 'prompt', text: isTyped ? textOf(currentUserMessage ?? prompt) : '' };
}

function toolCall(name: unknown, input: unknown, id: unknown): ToolCall {
  return callOf(TOOLS, { name, input, id }, MCP_NAME);
}

/** Here only the wrapper is reported, with the real tool's result inside its own. */
function afterTool({ toolName, args, toolCallId, isError, result }: Payload): Happening {
  if (toolName === 'tool_search' || toolName === 'tool_describe') return { kind: 'before-model' };
  const isWrapped = toolName === WRAPPER;
  const tool = isWrapped
    ? toolCall(textOf(objectOf(args).id).split(':').at(-1), objectOf(args).args, toolCallId)
    : toolCall(toolName, args, toolCallId);
  const { content, details } = objectOf((isWrapped && objectOf(objectOf(result).details).result) || result);
  const { exitCode, status } = objectOf(details);
  const hasFailed = isError || exitCode || status === 'error' || status === 'blocked';
  return { kind: 'after-tool', tool, result: { status: hasFailed ? 'failed' : 'ok', output: textOfParts(content) } };
}

function config(site: Site): ConfigFile {
  return { path: site.moved.OPENCLAW_CONFIG_PATH ?? site.inRoot('openclaw.json'), format: 'json5' };
}

function pluginFiles(site: Site): Part[] {
  const inFolder = (name: string): string => site.inRoot('extensions', PLUGIN_NAME, name);
  const json = (name: string, data: object): Part => ({
    kind: 'file',
    path: inFolder(name),
    text: `${JSON.stringify({ description: PLUGIN_NOTICE, ...data }, null, 2)}\n`,
  });
  return [
    pluginLoader(site, PLUGIN, inFolder('index.js')),
    json('package.json', { name: PLUGIN_NAME, type: 'module', openclaw: { extensions: ['./index.js'] } }),
    json('openclaw.plugin.json', {
      id: PLUGIN_NAME,
      configSchema: { type: 'object' },
      activation: { onStartup: true },
      contracts: { agentToolResultMiddleware: ['openclaw'] },
    }),
  ];
}

function switches(site: Site): Part[] {
  const file = config(site);
  const entry = ['plugins', 'entries', PLUGIN_NAME];
  // A list of allowed plugins shuts out all others, so we only join one that already does.
  const allowed = orConfigError(() => site.read(file, 'plugins', 'allow'));
  const isExclusive = Array.isArray(allowed) && allowed.length > 0;
  return [
    { kind: 'permission', file, at: entry, key: 'enabled', value: true },
    { kind: 'permission', file, at: [...entry, 'hooks'], key: 'allowConversationAccess', value: true },
    ...(isExclusive ? [{ kind: 'permission', file, at: ['plugins', 'allow'], value: PLUGIN_NAME } as const] : []),
  ];
}

function review(site: Site): Review {
  const { enabled, deny, entries } = objectOf(site.read(config(site), 'plugins'));
  const entry = objectOf(objectOf(entries)[PLUGIN_NAME]);
  const isOff = [enabled, entry.enabled, objectOf(entry.hooks).allowConversationAccess].includes(false);
  if (!isOff && !(Array.isArray(deny) && deny.includes(PLUGIN_NAME))) return {};
  return { switchedOff: `"plugins" in ${config(site).path} turns off ${PLUGIN_NAME} or its hooks. Turn it on there.` };
}
