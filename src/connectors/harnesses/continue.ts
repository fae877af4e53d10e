import type { Harness } from '../harness';
import { type Part, server, skill } from '../parts';
import { CLAUDE_SERVER_SHAPE, type ServerList } from '../servers';
import type { Site } from '../site';

export const continueDev: Harness = {
  id: 'continue',
  name: 'Continue',
  proof: 'live',
  program: 'cn',
  open: (prompt) => [prompt],
  headless: { refused: 'With no terminal it runs every shell command unasked, and it has no hooks for the guard.' },
  limits: [
    'It runs no hooks, so only MCP servers behind the gateway are guarded.',
    'Messages reach it only through relay_inbox. Its shell bears no mark, so on Windows and in its editor extension an agent must give `send` the option `--as`.',
    'Until it has a config.yaml, only its editor extension may get the tools.',
  ],
  mcpCaller: { serverRunsInProject: true },
  history: 'continue',
  wiring: {
    movedBy: ['CONTINUE_GLOBAL_DIR'],
    root: (host) => host.moved.CONTINUE_GLOBAL_DIR ?? host.inHome('.continue'),
    parts(site): Part[] {
      const { file, at, listed } = serverList(site);
      return [server(file, at, site.server, { listed }), ...skill(site, site.inRoot('skills'), { copy: true })];
    },
    servers: (site) => [serverList(site)],
  },
};

/** Signs of models from elsewhere: the extension's older config, and a CLI that runs on its default one. */
const OTHER_CONFIGS = ['config.json', '.onboarding_complete'];

/** Only config.yaml serves both the CLI and the extension, but a new one would replace the config that is in use. */
function serverList(site: Site): ServerList {
  const path = site.inRoot('config.yaml');
  if (!site.exists(path) && OTHER_CONFIGS.some((name) => site.exists(site.inRoot(name)))) {
    const file = { path: site.inRoot('mcpServers', 'mcp.json'), format: 'jsonc' } as const;
    return { file, at: ['mcpServers'], shape: CLAUDE_SERVER_SHAPE };
  }
  const headersAt = ['requestOptions', 'headers'];
  return {
    file: { path, format: 'yaml', required: { name: 'Local Config', version: '1.0.0', schema: 'v1' } },
    at: ['mcpServers'],
    listed: true,
    shape: {
      cwd: true,
      http: { fixed: { type: 'streamable-http' }, headersAt },
      sse: { fixed: { type: 'sse' }, headersAt },
      reference: '${{ secrets.NAME }}',
    },
  };
}
