import { objectOf, textOf } from '../dialect';
import { claudeStyle, stopUnless } from '../dialects/claudeStyle';
import { edit, mcpProxy, read, search, shell, typing, web, write } from '../dialects/tools';
import { workspaceRoot } from '../dialects/workspace';
import type { Harness } from '../harness';
import { hooks, type Part, server, skill } from '../parts';
import type { ServerList } from '../servers';
import type { Site } from '../site';

/** `~/.gemini` alone may be Gemini CLI's. */
const PRODUCT_FOLDERS = ['antigravity-cli', 'antigravity', 'antigravity-ide'];

const EDIT = { before: 'TargetContent', after: 'ReplacementContent', all: 'AllowMultiple', list: 'ReplacementChunks' };

export const antigravity: Harness = {
  id: 'antigravity',
  name: 'Antigravity',
  proof: 'documented',
  program: 'agy',
  open: (prompt) => ['--prompt-interactive', prompt],
  dialect: claudeStyle({
    events: {
      SessionStart: ['inject'],
      PreModelRequest: ['inject'],
      PreToolUse: ['deny', 'ask', 'rewrite'],
      PostToolUse: [],
      Stop: ['hold'],
    },
    textMayVanishAt: ['SessionStart', 'PreModelRequest'],
    names: { PreModelRequest: 'PreInvocation' },
    tools: {
      run_command: shell('CommandLine', 'Cwd'),
      send_command_input: typing('Input'),
      manage_task: typing('Input'),
      list_dir: read('DirectoryPath'),
      view_file: read('AbsolutePath'),
      write_to_file: write('TargetFile', 'CodeContent'),
      replace_file_content: edit('TargetFile', EDIT),
      multi_replace_file_content: edit('TargetFile', EDIT),
      find_by_name: search('Pattern', 'SearchDirectory', 'name'),
      grep_search: search('Query', 'SearchPath'),
      read_url_content: web('Url'),
      search_web: web('query'),
      call_mcp_tool: mcpProxy('ServerName', 'ToolName', 'Arguments'),
    },
    mcpName: /^mcp_(?<server>[^_]+)_(?<tool>.+)$/,
    adapt: ({ conversationId, workspacePaths, cwd, toolCall, error }) => ({
      session_id: conversationId,
      cwd: workspaceRoot(workspacePaths, cwd),
      tool_name: objectOf(toolCall).name,
      tool_input: objectOf(toolCall).args,
      tool_use_id: objectOf(toolCall).id,
      // It reports no output, only an error.
      tool_response: error,
    }),
    status: (tool, error) => (error ? 'failed' : tool.kind === 'shell' ? 'unknown' : 'ok'),
    amend: {
      Stop: ({ error }, stop) => stopUnless(false, textOf(error), stop),
      // There is no prompt event, but a turn's first model call names the prompt.
      PreModelRequest: ({ invocationNum, lastUserInput }, beforeModel) =>
        !invocationNum && lastUserInput ? [{ kind: 'prompt', text: textOf(lastUserInput) }, beforeModel] : beforeModel,
    },
    wording: {
      inject: (ephemeralMessage) => ({ injectSteps: [{ ephemeralMessage }] }),
      deny: (reason) => ({ decision: 'deny', reason }),
      ask: (reason) => ({ decision: 'force_ask', reason }),
      // A reply with no decision denies the tool, and "ask" leaves it to the user's own policy.
      rewrite: (overwrite) => ({ decision: 'ask', overwrite }),
      hold: (reason) => ({ decision: 'continue', reason }),
      // Before a tool even `{}` denies it, and only silence is neutral.
      neutral: (event) => (event === 'PreToolUse' ? undefined : {}),
    },
  }),
  limits: [
    'One report has it turn a denial into a question.',

    'Answers and tool output are not captured, and prompts only from version 1.4.7.',
    'Recalled text lasts for one turn, so a message is only announced until the stop.',
  ],
  mcpCaller: { serverRunsInProject: false },
  wiring: {
    root: (host) => {
      const folders = PRODUCT_FOLDERS.map((name) => host.inHome('.gemini', name));
      return folders.find((folder) => host.exists(folder)) ?? host.inHome('.gemini', 'antigravity-cli');
    },
    parts: (site) => {
      const cli = site.inHome('.gemini', 'antigravity-cli');
      return [
        hooksIn(site, inShared(site, 'hooks.json')),
        server(serversIn(inShared(site, 'mcp_config.json')).file, ['mcpServers'], site.server),
        ...skill(site, inShared(site, 'skills'), { copy: true }),
        ...(site.root === cli ? skill(site, site.inRoot('skills'), { copy: true }) : []),
      ];
    },
    projectParts: (site) => [hooksIn(site, site.inRoot('.agents', 'hooks.json'), true)],
    servers: (site) => [serversIn(inShared(site, 'mcp_config.json'))],
    projectServers: (site) => [serversIn(site.inRoot('.agents', 'mcp_config.json'))],
  },
};

function inShared(site: Site, name: string): string {
  return site.inHome('.gemini', 'config', name);
}

/** Each top-level key is a named bundle, in which only the tool events take groups. */
function hooksIn(site: Site, path: string, isPortable = false): Part {
  const flat = hooks(
    site,
    { path, format: 'json' },
    {
      grouped: false,
      at: ['harness-hub'],
      handler: ({ cmd, posix, seconds }) => ({
        type: 'command',
        command: isPortable || site.platform === 'win32' ? cmd : posix,
        timeout: seconds,
      }),
    },
  );
  const items = Object.entries(flat.byEvent).map(([event, handler]) => [
    event,
    event.endsWith('ToolUse') ? { matcher: '*', hooks: [handler] } : handler,
  ]);
  return { ...flat, byEvent: Object.fromEntries(items) };
}

function serversIn(path: string): ServerList {
  return { file: { path, format: 'json' }, at: ['mcpServers'], shape: { http: { urlKey: 'serverUrl' } } };
}
