import { type ClaudeStyle, claudeStyle } from '../dialects/claudeStyle';
import { CURSOR_NAMES } from '../dialects/cursorNames';
import { CLAUDE_EDIT, edit, read, search, shell, web, write } from '../dialects/tools';
import type { Harness } from '../harness';
import { hooks, type Part, server, skill } from '../parts';
import type { ServerList } from '../servers';
import type { Site } from '../site';

const PATH = ['file_path', 'target_file', 'path'];

const STYLE: ClaudeStyle = {
  events: {
    // Grok throws away text that is injected at these two.
    SessionStart: [],
    UserPromptSubmit: [],
    // Newer builds can ask, but older ones know only allow and deny.
    PreToolUse: ['inject', 'deny', 'rewrite'],
    PostToolUse: ['inject'],
    PostToolUseFailure: [],
    Stop: ['hold'],
    StopFailure: [],
    SubagentStart: [],
    SubagentStop: [],
    PreCompact: [],
    Notification: [],
    Interrupt: [],
    SessionEnd: [],
  },
  textMayVanishAt: ['PreToolUse', 'PostToolUse'],
  names: { Interrupt: 'StopCancelled' },
  tools: {
    run_terminal_command: shell('command'),
    Shell: shell('command', 'working_directory'),
    monitor: shell('command'),
    list_dir: read(['target_directory', 'path']),
    read_file: read(PATH),
    write: write(PATH, 'content'),
    Write: write(PATH, 'contents'),
    search_replace: edit(PATH, CLAUDE_EDIT),
    StrReplace: edit(PATH, CLAUDE_EDIT),
    hashline_edit: write(PATH),
    grep: search('pattern', 'path'),
    web_fetch: web('url'),
    web_search: web('query'),
  },
  mcpName: /^(?<server>.+?)__(?<tool>.+)$/,
  adapt: (payload) => ({
    session_id: payload.sessionId,
    agent_id: payload.subagentType,
    source: payload.source === 'load' ? 'resume' : payload.source,
    tool_name: payload.toolName,
    tool_input: payload.toolInput,
    tool_use_id: payload.toolUseId,
    tool_response: payload.toolResult,
    stop_hook_active: payload.stopHookActive,
    last_assistant_message: payload.lastAssistantMessage,
    notification_type: payload.notificationType,
  }),
  status: (tool) => (tool.kind === 'shell' ? 'unknown' : 'ok'),
  // Another Stop fires at shutdown.
  amend: { Stop: ({ reason }, stop) => (reason === 'end_turn' ? stop : undefined) },
  // Older builds let a deny in Claude Code's wording through.
  wording: { deny: (reason) => ({ decision: 'deny', reason }) },
};

export const grok: Harness = {
  id: 'grok',
  name: 'Grok Build',
  proof: 'documented',
  program: 'grok',
  open: (prompt) => [prompt],
  dialect: claudeStyle(STYLE),
  isCaller: (payload) => 'workspaceRoot' in payload && 'hookEventName' in payload,
  borrows: [{ from: 'claude-code' }, { from: 'cursor', dialect: claudeStyle({ ...STYLE, names: CURSOR_NAMES }) }],
  limits: [
    'Recalled text arrives with the first tool call, and only in builds after August 2026.',
    'A message is only announced until the stop.',
    'The guard sees only the first 128 KiB of a tool call.',
  ],
  mcpCaller: { serverRunsInProject: false },
  wiring: {
    movedBy: ['GROK_HOME'],
    root: (host) => host.moved.GROK_HOME ?? host.inHome('.grok'),
    parts: (site) => [
      hooksIn(site, site.inRoot('hooks', 'harness-hub.json')),
      server(serversIn(site.inRoot('config.toml')).file, ['mcp_servers'], site.server),
      ...skill(site, site.inHome('.agents', 'skills')),
    ],
    projectParts: (site) => [hooksIn(site, site.inRoot('.grok', 'hooks', 'harness-hub.json'))],
    servers: (site) => [serversIn(site.inRoot('config.toml'))],
    projectServers: (site) => [serversIn(site.inRoot('.grok', 'config.toml'))],
  },
};

function hooksIn(site: Site, path: string): Part {
  return hooks(site, { path, format: 'json' }, { grouped: true });
}

function serversIn(path: string): ServerList {
  return { file: { path, format: 'toml' }, at: ['mcp_servers'], shape: { http: {}, reference: '${NAME}' } };
}
