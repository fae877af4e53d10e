import { OPENCODE_DIALECT, openCodeAttachment, openCodeForm, openCodeServers } from '../dialects/openCode';
import type { Harness } from '../harness';
import { pluginLoader } from '../launchers/pluginLoader';
import { definitions, skill } from '../parts';
import type { ServerList } from '../servers';
import type { Site } from '../site';
import { inXdgConfig } from './shared/systemFolders';

export const kilo: Harness = {
  id: 'kilo',
  name: 'Kilo',
  proof: 'live',
  program: 'kilo',
  open: (prompt) => ['--prompt', prompt],
  headless: { args: ['run'], resume: (session) => ['run', '-s', session], env: { KILO_NO_DAEMON: '1' } },
  sessionMarks: ['KILO_PID'],
  resume: (session) => ['-s', session],
  // A daemon would not see the variable, or would keep it for later runs.
  attach: (site) => ({ env: { ...openCodeAttachment(site, 'KILO_CONFIG_CONTENT').env, KILO_NO_DAEMON: '1' } }),
  unhookedBy: ['KILO_PURE'],
  shellVariable: 'KILO',
  dialect: OPENCODE_DIALECT,
  limits: [
    "The guard sees a call before Kilo's own permission check, so you may be asked twice.",

    '`KILO_PURE` turns off plugins, and so the guard.',
    'A stop cannot be held under `kilo run`.',
    'Its VS Code extension reads the same folder, but has not been tested.',
    'With any plugin, the first start waits for an npm install, for over a minute when offline.',
  ],
  userStep: 'Restart Kilo if it is running.',
  wake: { proof: 'live' },
  mcpCaller: { serverRunsInProject: true },
  history: 'opencode',
  wiring: {
    movedBy: ['XDG_CONFIG_HOME'],
    root: (host) => inXdgConfig(host, 'kilo'),
    parts: (site) => [
      pluginLoader(site, PLUGIN, site.inRoot('plugins', 'harness-hub.js')),
      ...skill(site, site.inHome('.agents', 'skills')),
      ...definitions(site, { command: 'commands' }),
    ],
    pluginAddsServer: true,
    projectParts: (site) => [pluginLoader(site, PLUGIN, site.inRoot('.kilo', 'plugins', 'harness-hub.js'))],
    servers,
    projectServers: (site) => openCodeServers(site, ['kilo.jsonc', 'kilo.json', '.kilo/kilo.jsonc', '.kilo/kilo.json']),
  },
};

const PLUGIN = openCodeForm('kilo');

/** Until it has left its marker, Kilo takes any setting for an old user's, and answers by allowing every command. */
function servers(site: Site): ServerList[] {
  const lists = openCodeServers(site, ['kilo.jsonc', 'kilo.json', 'opencode.jsonc', 'opencode.json', 'config.json']);
  if (site.exists(site.inRoot('.bash-permission-migrated'))) return lists;
  const obstacle = 'Start Kilo once first. If it finds settings on its first start, it allows every shell command.';
  return lists.map((list) => ({ ...list, obstacle }));
}
