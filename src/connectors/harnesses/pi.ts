import type { Happening, ToolCall } from '../../core/events';
import { objectOf, type Payload, TIMEOUT_SECONDS, textOf } from '../dialect';
import { pluginPoint, textOfParts } from '../dialects/plugin';
import { callOf, edit, PI_EDIT, powerShell, read, search, shell, type ToolTable, write } from '../dialects/tools';
import type { Harness } from '../harness';
import { type PluginForm, pluginLoader } from '../launchers/pluginLoader';
import { definitions, skill } from '../parts';
import { pluginFile } from '../running/attachment';
import type { ServerList } from '../servers';

export const pi: Harness = {
  id: 'pi',
  name: 'pi',
  proof: 'live',
  program: 'pi',
  open: (prompt) => [prompt],
  headless: { args: ['-p'], resume: (session) => ['-p', '--session', session] },
  sessionMarks: ['PI_SESSION_ID', 'PI_SESSION_FILE'],
  resume: (session) => ['--session', session],
  attach: (site) => ({ args: ['--extension', pluginFile(site)] }),
  shellVariable: 'PI_CODING_AGENT',
  dialect: {
    origin: ({ sessionId, cwd }) => ({ session: textOf(sessionId), cwd: textOf(cwd) }),
    points: {
      // The text waits in memory for a prompt that may never come.
      session_start: { ...pluginPoint(['inject'], startOfSession), textMayVanish: true },
      input: pluginPoint([], ({ source, text }) =>
        source === 'extension' ? undefined : { kind: 'prompt', text: textOf(text) },
      ),
      before_agent_start: pluginPoint(['inject'], () => ({ kind: 'before-model' })),
      tool_call: pluginPoint(
        ['deny', 'ask', 'rewrite'],
        (payload) => ({ kind: 'before-tool', tool: toolCall(payload) }),
        TIMEOUT_SECONDS.approval,
      ),
      // The calls in a script are reported one by one, so the script is not a call of its own.
      tool_result: pluginPoint(['inject'], (payload) =>
        payload.toolName === 'codemode' ? { kind: 'before-model' } : afterTool(payload),
      ),
      // This result goes to the script, not to the model.
      'tool_result.nested': pluginPoint([], afterTool),
      agent_before_settle: pluginPoint(['hold'], endOfRun, TIMEOUT_SECONDS.heldStop),
      agent_settled: pluginPoint([], ({ aborted }) => (aborted ? { kind: 'interrupt' } : undefined)),
      ui_prompt_start: pluginPoint([], () => ({ kind: 'notification', waitingForUser: true })),
      session_before_compact: pluginPoint([], () => ({ kind: 'compaction' })),
      session_shutdown: pluginPoint([], () => ({ kind: 'session-end' })),
    },
  },
  limits: [
    'With `-ne` it loads no extensions, and so no guard.',
    'With no terminal UI, a call that needs approval is denied.',
    "The hub's tools need pi's built-in MCP, which an extension such as pi-mcp-adapter replaces.",
  ],
  userStep: 'Run /reload in a pi that is already running.',
  wake: { proof: 'live' },
  mcpCaller: { serverRunsInProject: true },
  history: 'pi',
  wiring: {
    movedBy: ['PI_CODING_AGENT_DIR'],
    root: (host) => host.moved.PI_CODING_AGENT_DIR ?? host.inHome('.pi', 'agent'),
    parts: (site) => [
      pluginLoader(site, PLUGIN, site.inRoot('extensions', 'harness-hub.js')),
      ...skill(site, site.inHome('.agents', 'skills')),
      ...definitions(site, { command: 'prompts' }),
    ],
    pluginAddsServer: true,
    projectParts: (site) => [pluginLoader(site, PLUGIN, site.inRoot('.pi', 'extensions', 'harness-hub.js'))],
    servers: (site) => serversIn(site.inRoot('mcp.json')),
    projectServers: (site) => serversIn(site.inRoot('.pi', 'mcp.json')),
  },
  instructions: { readsAgentsFile: 'unless-overridden', override: 'AGENTS.override.md' },
};

const PLUGIN: PluginForm = { harness: 'pi', idle: () => '() => {}', isFunction: true };

const TOOLS: ToolTable = {
  bash: shell('command'),
  powershell: powerShell('command'),
  read: read('path'),
  ls: read('path'),
  write: write('path', 'content'),
  edit: edit('path', PI_EDIT),
  grep: search('pattern', 'path'),
  find: search('pattern', 'path', 'name'),
};

function serversIn(path: string): ServerList[] {
  return [{ file: { path, format: 'json' }, at: ['mcpServers'], shape: { http: {}, reference: '${NAME}' } }];
}

function toolCall({ toolName, input, toolCallId }: Payload): ToolCall {
  return callOf(TOOLS, { name: toolName, input, id: toolCallId });
}

function startOfSession({ reason }: Payload): Happening {
  if (reason === 'compact') return { kind: 'session-start', reason };
  return { kind: 'session-start', reason: reason === 'startup' || reason === 'new' ? 'new' : 'resume' };
}

function afterTool(payload: Payload): Happening {
  const result = { status: payload.isError ? 'failed' : 'ok', output: textOfParts(payload.content) } as const;
  return { kind: 'after-tool', tool: toolCall(payload), result };
}

function endOfRun({ outcome, message, held }: Payload): Happening | undefined {
  const { content, errorMessage } = objectOf(message);
  if (outcome === 'error') return { kind: 'failure', message: textOf(errorMessage) };
  return outcome === 'completed' ? { kind: 'stop', answer: textOfParts(content), held: held === true } : undefined;
}
