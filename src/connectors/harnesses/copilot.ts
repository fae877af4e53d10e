import { pathsOf } from '../../core/machine';
import { copilotEngine } from '../dialects/copilotEngine';
import { underCopilotNames } from '../dialects/copilotFamily';
import type { Harness, Review } from '../harness';
import { type ConfigFile, definitions, hooks, type Part, server, skill } from '../parts';
import { type Attachment, configOf } from '../running/attachment';
import { CLAUDE_SERVER_SHAPE, type ServerList } from '../servers';
import type { Host, Site } from '../site';
import { allHooksSwitch } from './shared/switches';

export const copilot: Harness = {
  id: 'copilot',
  name: 'Copilot CLI',
  proof: 'live',
  program: 'copilot',
  open: (prompt) => ['-i', prompt],
  headless: { args: ['--silent'], resume: (session) => ['--silent', `--resume=${session}`] },
  sessionMarks: ['COPILOT_AGENT_SESSION_ID', 'COPILOT_PROJECT_DIR'],
  resume: (session) => [`--resume=${session}`],
  attach(site): Attachment {
    site.file('plugin.json', { name: 'harness-hub', hooks: 'hooks.json' });
    site.file('hooks.json', configOf(site, 'hook'));
    return {
      args: [
        '--plugin-dir',
        site.folder,
        '--additional-mcp-config',
        `@${site.file('server.json', configOf(site, 'mcp'))}`,
      ],
    };
  },
  shellVariable: 'COPILOT_CLI',
  dialect: underCopilotNames(
    copilotEngine({
      deny: (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
      ask: (reason) => ({ permissionDecision: 'ask', permissionDecisionReason: reason }),
      rewrite: (modifiedArgs) => ({ modifiedArgs }),
    }),
  ),
  variables: ['COPILOT_PROJECT_DIR', 'COPILOT_HOME'],
  isCaller: (payload, env) => Boolean(env.COPILOT_PROJECT_DIR) && 'timestamp' in payload,
  // It runs a project's Claude Code hooks, and there takes a verdict on a tool in Claude Code's words.
  borrows: [{ from: 'claude-code', dialect: copilotEngine({}) }],
  limits: [
    'With `-p`, a call that needs approval is denied.',
    'Its permission event also fires for calls that need none, so its requests stay in its own dialog.',

    'It asks before storing a note, as it has no allow list for every folder.',
    'It shares its hooks with VS Code, so they run in both until both are uninstalled.',
  ],
  // VS Code starts the same server entry, and not always in the project.
  mcpCaller: { serverRunsInProject: false },
  history: 'copilot',
  wiring: {
    movedBy: ['COPILOT_HOME'],
    root,
    isInstalled: (site) =>
      !site.exists(inCopilot(site, 'hooks', HOOK_FILE)) || OWN_FILES.some((name) => site.exists(site.inRoot(name))),
    parts: (site) => [
      hooksIn(site, inCopilot(site, 'hooks', HOOK_FILE)),
      server(mcpConfig(site), ['mcpServers'], { ...site.server, tools: ['*'] }, { adjustable: ['type'] }),
      ...skill(site, site.inHome('.agents', 'skills')),
      ...definitions(site, { agent: inCopilot(site, 'agents') }),
    ],
    projectParts: (site) => [hooksIn(site, site.inRoot('.github', 'hooks', HOOK_FILE))],
    servers,
    projectServers: (site) => [
      { file: { path: site.inRoot('.mcp.json'), format: 'json' }, at: ['mcpServers'], shape: CLAUDE_SERVER_SHAPE },
    ],
    review,
  },
};

const HOOK_FILE = 'harness-hub.json';
/** Connecting VS Code makes the same root, but none of these. */
const OWN_FILES = ['config.json', 'settings.json', 'session-state', 'logs'];

function root(host: Host): string {
  return host.moved.COPILOT_HOME ?? host.inHome('.copilot');
}

/** Not `site.inRoot`, since the site may be VS Code's. */
function inCopilot(site: Site, ...names: string[]): string {
  return pathsOf(site).join(root(site), ...names);
}

function hooksIn(site: Site, path: string): Part {
  return hooks(
    site,
    { path, format: 'json', required: { version: 1 } },
    {
      grouped: false,
      handler: ({ posix, powershell, seconds }) => ({ type: 'command', bash: posix, powershell, timeoutSec: seconds }),
    },
  );
}

function mcpConfig(site: Site): ConfigFile {
  return { path: inCopilot(site, 'mcp-config.json'), format: 'jsonc' };
}

function servers(site: Site): ServerList[] {
  return [{ file: mcpConfig(site), at: ['mcpServers'], shape: CLAUDE_SERVER_SHAPE }];
}

function review(site: Site): Review {
  return allHooksSwitch(site, { path: site.inRoot('settings.json'), format: 'jsonc' });
}
