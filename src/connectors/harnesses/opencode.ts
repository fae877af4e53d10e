import { OPENCODE_DIALECT, openCodeAttachment, openCodeForm, openCodeServers } from '../dialects/openCode';
import type { Harness } from '../harness';
import { pluginLoader } from '../launchers/pluginLoader';
import { definitions, skill } from '../parts';
import { inXdgConfig } from './shared/systemFolders';

export const opencode: Harness = {
  id: 'opencode',
  name: 'OpenCode',
  proof: 'live',
  program: 'opencode',
  open: (prompt) => ['--prompt', prompt],
  headless: { args: ['run'], resume: (session) => ['run', '-s', session] },
  sessionMarks: ['OPENCODE_PID'],
  resume: (session) => ['-s', session],
  attach: (site) => openCodeAttachment(site, 'OPENCODE_CONFIG_CONTENT'),
  unhookedBy: ['OPENCODE_PURE'],
  shellVariable: 'OPENCODE',
  dialect: OPENCODE_DIALECT,
  limits: [
    '`OPENCODE_PURE` turns off plugins, and so the guard.',

    'A stop cannot be held under `opencode run`.',
    'With any plugin, the first start waits for an npm install, for over a minute when offline.',
  ],
  userStep: 'Restart OpenCode if it is running.',
  wake: { proof: 'live' },
  mcpCaller: { serverRunsInProject: true },
  history: 'opencode',
  wiring: {
    movedBy: ['XDG_CONFIG_HOME'],
    root: (host) => inXdgConfig(host, 'opencode'),
    parts: (site) => [
      pluginLoader(site, PLUGIN, site.inRoot('plugins', 'harness-hub.js')),
      ...skill(site, site.inHome('.agents', 'skills')),
      ...definitions(site, { command: 'commands' }),
    ],
    pluginAddsServer: true,
    projectParts: (site) => [pluginLoader(site, PLUGIN, site.inRoot('.opencode', 'plugins', 'harness-hub.js'))],
    servers: (site) => openCodeServers(site, ['opencode.json', 'opencode.jsonc', 'config.json']),
    projectServers: (site) =>
      openCodeServers(site, ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc']),
  },
};

const PLUGIN = openCodeForm('opencode');
