import { objectOf, textOf } from '../dialect';
import { claudeStyle } from '../dialects/claudeStyle';
import { CLAUDE_EDIT, edit, mcpProxy, patch, read, search, shell, typing, web, write } from '../dialects/tools';
import { DENIED_IN_EDITOR } from '../dialects/wording';
import type { Harness } from '../harness';
import { hooks, server, skill } from '../parts';
import type { ServerList } from '../servers';
import { inAppData, inXdgConfig, SYSTEM_FOLDER_VARIABLES } from './shared/systemFolders';

const PATH = ['file_path', 'path', 'notebook_path'];

/** Windsurf is now Devin Desktop, whose agent shares its files with the `devin` command. */
export const windsurf: Harness = {
  id: 'windsurf',
  name: 'Windsurf (Devin)',
  proof: 'documented',
  program: 'devin',
  open: (prompt) => ['--', prompt],
  dialect: claudeStyle({
    events: {
      SessionStart: ['inject'],
      UserPromptSubmit: ['inject'],
      PreToolUse: ['deny', 'rewrite'],
      PermissionRequest: ['permit'],
      PostToolUse: ['inject'],
      Stop: ['hold'],
      PreCompact: [],
      SessionEnd: [],
    },
    names: { PreCompact: 'PostCompaction' },
    tools: {
      exec: shell('command', 'workdir'),
      write_to_process: ({ text_input, bytes_input }) =>
        typing(['text_input', 'keys'])({ text_input, keys: textOf(bytes_input).replaceAll('<CR>', '\n') }),
      notebook_read: read(PATH),
      read: read(PATH),
      write: write(PATH, 'content'),
      edit: edit(PATH, CLAUDE_EDIT),
      notebook_edit: write(PATH),
      apply_patch: patch(['patch', 'input']),
      grep: search('pattern', 'path'),
      glob: search('pattern', 'path', 'name'),
      webfetch: web('url'),
      mcp_call_tool: mcpProxy(['server_name', 'server'], ['tool_name', 'tool'], ['arguments', 'args']),
    },
    adapt: (payload, env) => ({ cwd: payload.cwd ?? env.DEVIN_PROJECT_DIR }),
    status: (_tool, response) => (objectOf(response).success === false ? 'failed' : 'ok'),
    wording: {
      deny: (reason) => ({ decision: 'block', reason }),
      permit: (answer) =>
        answer === 'allow' ? { decision: 'approve' } : { decision: 'block', reason: DENIED_IN_EDITOR },
    },
  }),
  variables: ['DEVIN_PROJECT_DIR'],
  // Claude Code, started from its terminal, may inherit the variable, but names a transcript.
  isCaller: (payload, env) => env.DEVIN_PROJECT_DIR !== undefined && !payload.transcript_path,
  borrows: [{ from: 'claude-code' }],
  limits: [
    'The arguments of its tools, other than `exec`, are not documented, so the guard may miss them.',
    'The Cascade agent of versions before 3.9.19 is not connected.',
  ],
  mcpCaller: { serverRunsInProject: false },
  wiring: {
    movedBy: SYSTEM_FOLDER_VARIABLES,
    root: (host) => (host.platform === 'win32' ? inAppData : inXdgConfig)(host, 'devin'),
    parts: (site) => [
      hooks(site, { path: site.inRoot('config.json'), format: 'jsonc' }, { grouped: true }),
      server(serversIn(site.inRoot('mcp_config.json')).file, ['mcpServers'], site.server),
      ...skill(site, site.inHome('.agents', 'skills')),
    ],
    projectParts: (site) => [
      hooks(site, { path: site.inRoot('.devin', 'hooks.v1.json'), format: 'jsonc' }, { grouped: true, at: [] }),
    ],
    servers: (site) => [serversIn(site.inRoot('mcp_config.json'))],
    projectServers: (site) => [serversIn(site.inRoot('.devin', 'mcp_config.json'))],
  },
};

function serversIn(path: string): ServerList {
  const shape = { http: { fixed: { transport: 'http' } }, sse: { fixed: { transport: 'sse' } } };
  return { file: { path, format: 'jsonc' }, at: ['mcpServers'], shape };
}
