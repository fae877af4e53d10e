import { claudeStyle } from '../dialects/claudeStyle';
import { CLAUDE_EDIT, edit, read, remove, search, shell, web, write } from '../dialects/tools';
import { workspaceRoot } from '../dialects/workspace';
import type { Harness } from '../harness';
import { hooks, type Part, server, skill } from '../parts';
import type { ServerList } from '../servers';
import type { Site } from '../site';
import { inAppData, SYSTEM_FOLDER_VARIABLES } from './shared/systemFolders';

const PATH = ['file_path', 'path'];
const CHINESE_ROOT = '.trae-cn';

export const trae: Harness = {
  id: 'trae',
  name: 'Trae',
  proof: 'documented',
  dialect: claudeStyle({
    events: {
      SessionStart: ['inject'],
      UserPromptSubmit: ['inject'],
      PreToolUse: ['inject', 'deny', 'ask', 'rewrite'],
      PostToolUse: ['inject'],
      Stop: ['hold'],
      Notification: [],
    },
    tools: {
      RunCommand: shell('command', 'cwd'),
      LS: read(PATH),
      DeleteFile: remove(['file_paths', ...PATH]),
      Read: read(PATH),
      Write: write(PATH, 'content'),
      Edit: edit(PATH, CLAUDE_EDIT),
      Glob: search('pattern', 'path', 'name'),
      Grep: search('pattern', 'path'),
      WebFetch: web('url'),
      WebSearch: web('query'),
    },
    adapt: ({ workspace_roots, cwd }) => ({ cwd: workspaceRoot(workspace_roots, cwd) }),
    status: (tool) => (tool.kind === 'shell' ? 'unknown' : 'ok'),
  }),
  variables: ['TRAE_PROJECT_DIR'],
  isCaller: (payload, env) =>
    'llm_tool_name' in payload || (env.TRAE_PROJECT_DIR !== undefined && 'workspace_roots' in payload),
  borrows: [{ from: 'claude-code' }],
  limits: ["Its tools' argument names are not documented, so Claude Code's are assumed."],
  userStep:
    'In Settings > Hooks, turn the hooks on and let them run outside the sandbox. Approve the MCP server "hub".',
  mcpCaller: { serverRunsInProject: false },
  wiring: {
    movedBy: SYSTEM_FOLDER_VARIABLES,
    root: (host) =>
      host.inHome(
        host.exists(host.inHome(CHINESE_ROOT)) && !host.exists(host.inHome('.trae')) ? CHINESE_ROOT : '.trae',
      ),
    parts: (site) => [
      hooksIn(site, site.inRoot('hooks.json')),
      server(userServers(site).file, ['mcpServers'], site.server),
      ...skill(site, site.inRoot('skills'), { copy: true }),
    ],
    projectParts: (site) => [hooksIn(site, site.inRoot('.trae', 'hooks.json'))],
    servers: (site) => [userServers(site)],
    projectServers: (site) => [serversIn(site.inRoot('.trae', 'mcp.json'))],
  },
  // It reads AGENTS.md only behind a switch, whose state is in no file that we can read.
  instructions: { readsAgentsFile: 'never', files: ['.trae/rules/project_rules.md'], imports: false },
};

function hooksIn(site: Site, path: string): Part {
  return hooks(site, { path, format: 'json', required: { version: 1 } }, { grouped: true });
}

function userServers(site: Site): ServerList {
  return serversIn(inAppData(site, site.root.endsWith(CHINESE_ROOT) ? 'Trae CN' : 'Trae', 'User', 'mcp.json'));
}

function serversIn(path: string): ServerList {
  return { file: { path, format: 'jsonc' }, at: ['mcpServers'], shape: { http: {}, sse: {} } };
}
