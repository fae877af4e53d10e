import { decoded, objectOf } from '../dialect';
import { type ClaudeStyle, claudeStyle, stopUnless } from '../dialects/claudeStyle';
import { CURSOR_NAMES } from '../dialects/cursorNames';
import { CLAUDE_EDIT, edit, patch, read, remove, search, shell, web, write } from '../dialects/tools';
import { holdAsFeedback } from '../dialects/wording';
import { workspaceRoot } from '../dialects/workspace';
import type { Harness } from '../harness';
import { definitions, hooks, type Part, server, skill } from '../parts';
import type { ServerList } from '../servers';
import type { Site } from '../site';

const PATH = ['file_path', 'path'];

const STYLE: ClaudeStyle = {
  events: {
    SessionStart: ['inject'],
    UserPromptSubmit: ['inject'],
    // Cursor accepts "ask" here, and runs the tool.
    PreToolUse: ['deny', 'rewrite'],
    PostToolUse: ['inject'],
    PostToolUseFailure: [],
    Answer: [],
    Stop: ['hold'],
    SubagentStart: [],
    SubagentStop: [],
    PreCompact: [],
    SessionEnd: [],
  },
  // It does not wait for the first, and older versions drop the second.
  textMayVanishAt: ['SessionStart', 'UserPromptSubmit'],
  tools: {
    Shell: shell('command', ['working_directory', 'cwd']),
    Read: read(PATH),
    Write: write(PATH, ['content', 'contents']),
    StrReplace: edit(PATH, CLAUDE_EDIT),
    Delete: remove(PATH),
    ApplyPatch: patch(['patch', 'input']),
    Grep: search('pattern', PATH),
    WebFetch: web('url'),
  },
  mcpName: /^MCP:(?<tool>.+)$/,
  adapt: (payload) => ({
    session_id: payload.conversation_id ?? payload.session_id,
    cwd: workspaceRoot(payload.workspace_roots, payload.cwd),
    tool_input: decoded(payload.tool_input),
    tool_response: decoded(payload.tool_output),
    error: payload.error_message,
    last_assistant_message: payload.text,
    stop_hook_active: Number(payload.loop_count) > 0,
  }),
  status: (_tool, response) => (Number(objectOf(response).exitCode) ? 'failed' : 'ok'),
  amend: { Stop: ({ status }, stop) => stopUnless(status === 'aborted', status === 'error' ? status : '', stop) },
  wording: {
    inject: (additional_context) => ({ additional_context }),
    // The editor shows the model one of these, and the command line the other.
    deny: (reason) => ({ permission: 'deny', user_message: reason, agent_message: reason }),
    rewrite: (updated_input) => ({ updated_input }),
    hold: (text) => ({ followup_message: holdAsFeedback(text).reason }),
    neutral: () => ({}),
  },
};

export const cursor: Harness = {
  id: 'cursor',
  name: 'Cursor',
  proof: 'documented',
  program: 'cursor-agent',
  open: (prompt) => [prompt],
  headless: { args: ['-p'], promptIsArgument: true },
  sessionMarks: ['CURSOR_TRANSCRIPT_PATH'],
  promptLink: 'cursor://anysphere.cursor-deeplink/prompt?text=',
  shellVariable: 'CURSOR_AGENT',
  dialect: claudeStyle({ ...STYLE, names: CURSOR_NAMES }),
  isCaller: (payload) => 'cursor_version' in payload,
  borrows: [{ from: 'claude-code', dialect: claudeStyle(STYLE) }],
  limits: [
    "The guard is not told an MCP tool's server, so a rule that names one does not apply.",
    'Recall at a prompt needs Cursor 3.20 or later, so a message is only announced there.',
  ],
  userStep: 'The command line asks once before it loads the MCP server "hub": approve it there.',
  mcpCaller: { serverRunsInProject: false },
  wiring: {
    root: (host) => host.inHome('.cursor'),
    parts: (site) => [
      hooksIn(site, site.inRoot('hooks.json')),
      server(serversIn(site.inRoot('mcp.json')).file, ['mcpServers'], { type: 'stdio', ...site.server }),
      ...skill(site, site.inHome('.agents', 'skills')),
      ...definitions(site, { agent: 'agents', command: 'commands' }),
    ],
    projectParts: (site) => [hooksIn(site, site.inRoot('.cursor', 'hooks.json'))],
    servers: (site) => [serversIn(site.inRoot('mcp.json'))],
    projectServers: (site) => [serversIn(site.inRoot('.cursor', 'mcp.json'))],
  },
};

/** `failClosed` stays off: with it, a hook that is gone would block every tool. */
function hooksIn(site: Site, path: string): Part {
  const file = { path, format: 'jsonc', required: { version: 1 } } as const;
  return hooks(site, file, { grouped: false, handler: ({ command, seconds }) => ({ command, timeout: seconds }) });
}

function serversIn(path: string): ServerList {
  const shape = { stdio: { type: 'stdio' }, http: {}, sse: {}, reference: '${env:NAME}' } as const;
  return { file: { path, format: 'jsonc' }, at: ['mcpServers'], shape };
}
