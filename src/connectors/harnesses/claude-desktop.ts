import type { Harness } from '../harness';
import { type ConfigFile, server } from '../parts';
import type { Host, Site } from '../site';
import { claudeCode } from './claude-code';
import { inAppData, inLocalAppData, SYSTEM_FOLDER_VARIABLES } from './shared/systemFolders';

/** Its Chat takes MCP servers and nothing else. Its Code tab is Claude Code, and is connected as that. */
export const claudeDesktop: Harness = {
  id: 'claude-desktop',
  name: 'Claude Desktop',
  proof: 'documented',
  limits: [
    'It has no hooks, so only MCP servers behind the gateway are guarded.',
    'A chat has no project, so tell the model which folder you mean.',
  ],
  userStep: 'Quit Claude Desktop fully and start it again.',
  // The Code tab prefers this entry to Claude Code's own, and its calls are then matched to their hooks.
  mcpCaller: { ...claudeCode.mcpCaller, serverRunsInProject: false },
  wiring: {
    movedBy: SYSTEM_FOLDER_VARIABLES,
    root: (host) => storeRoot(host) ?? inAppData(host, 'Claude'),
    parts: (site) => [server(config(site), ['mcpServers'], site.server)],
    servers: (site) => [{ file: config(site), at: ['mcpServers'], shape: {} }],
  },
  instructions: { readsAgentsFile: 'no-project' },
};

function config(site: Site): ConfigFile {
  return { path: site.inRoot('claude_desktop_config.json'), format: 'json' };
}

/** Installed on Windows as an MSIX package, it reads a private copy of the roaming folder. */
function storeRoot(host: Host): string | undefined {
  if (host.platform !== 'win32') return undefined;
  return host
    .namesIn(inLocalAppData(host, 'Packages'))
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => inLocalAppData(host, 'Packages', name, 'LocalCache', 'Roaming', 'Claude'))
    .find((folder) => host.exists(folder));
}
