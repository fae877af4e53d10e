import type { Happening } from '../../core/events';
import { objectOf, type Payload, textOf } from '../dialect';
import { claudeStyle } from '../dialects/claudeStyle';
import { CLAUDE_TOOLS } from '../dialects/tools';
import type { Harness } from '../harness';
import { allowRules, type ConfigFile, definitions, HARMLESS_TOOLS, hooks, type Part, server, skill } from '../parts';
import { attachLikeClaude } from '../running/attachment';
import { CLAUDE_SERVER_SHAPE } from '../servers';
import type { Site } from '../site';
import { allHooksSwitch } from './shared/switches';

export const codebuddy: Harness = {
  id: 'codebuddy',
  name: 'CodeBuddy Code',
  proof: 'live',
  program: 'codebuddy',
  open: (prompt) => [prompt],
  headless: { args: ['-p'], resume: (session) => ['-p', '--resume', session], promptIsArgument: true },
  sessionMarks: ['CODEBUDDY_SESSION_ID', 'CODEBUDDY_PROJECT_DIR', 'CLAUDE_SESSION_ID'],
  resume: (session) => ['--resume', session],
  attach: attachLikeClaude,
  shellVariable: 'CODEBUDDY',
  dialect: claudeStyle({
    events: {
      // The first turn waits only briefly for this hook, and then drops its text.
      SessionStart: [],
      UserPromptSubmit: ['inject'],
      PreToolUse: ['deny', 'ask', 'rewrite'],
      // With no terminal a reply here has no effect, and with one it has not been tried.
      PermissionRequest: [],
      PostToolUse: ['inject'],
      PostToolUseFailure: [],
      Stop: ['hold'],
      StopFailure: [],
      SubagentStart: [],
      SubagentStop: [],
      PreCompact: [],
      Notification: [],
      SessionEnd: [],
    },
    tools: CLAUDE_TOOLS,
    adapt: ({ tool_response }) => {
      const { is_error, error, stdout, stderr } = objectOf(tool_response);
      return is_error && !stdout && !stderr ? { tool_response: { is_error, output: error } } : {};
    },
    amend: { PreToolUse: unlessWrapper, PostToolUse: unlessWrapper, PostToolUseFailure: unlessWrapper },
    status: (_tool, response) => (objectOf(response).is_error ? 'failed' : 'ok'),
  }),
  limits: ['With `-p`, a call that needs approval is denied, and the model is not told why.'],
  mcpCaller: {
    serverRunsInProject: true,
    fromMeta: (meta) => ({ session: textOf(meta['workbuddy.ai/conversationId']) }),
  },
  history: 'codebuddy',
  wiring: {
    movedBy: ['CODEBUDDY_CONFIG_DIR'],
    root: (host) => host.moved.CODEBUDDY_CONFIG_DIR ?? host.inHome('.codebuddy'),
    parts: (site) => [
      hooksIn(site, settings(site)),
      ...allowRules(settings(site), ['permissions', 'allow'], (tool) => `mcp__hub__${tool}`),
      server(userServers(site), ['mcpServers'], { type: 'stdio', ...site.server, ...DEFERRAL }),
      ...skill(site, site.inHome('.agents', 'skills')),
      ...definitions(site, { agent: 'agents', command: 'commands' }),
    ],
    projectParts: (site) => [hooksIn(site, settings(site, '.codebuddy'))],
    servers: (site) => [{ file: userServers(site), at: ['mcpServers'], shape: CLAUDE_SERVER_SHAPE }],
    projectServers: (site) => [
      {
        file: firstOf(site, site.inRoot('.mcp.json'), site.inRoot('mcp.json')),
        at: ['mcpServers'],
        shape: CLAUDE_SERVER_SHAPE,
      },
    ],
    review: (site) => allHooksSwitch(site, settings(site)),
  },
  instructions: { readsAgentsFile: 'as-fallback', files: ['CODEBUDDY.md', '.codebuddy/CODEBUDDY.md'], imports: true },
};

/** With no terminal it asks before a deferred tool, and before no other. So only the harmless ones are at hand. */
const DEFERRAL = {
  defer_loading: true,
  tools: Object.fromEntries(HARMLESS_TOOLS.map((tool) => [tool, { defer_loading: false }])),
};

/** A deferred tool fires once as this wrapper and once as itself. */
function unlessWrapper(payload: Payload, usual: Happening): Happening | undefined {
  return payload.tool_name === 'DeferExecuteTool' ? undefined : usual;
}

function settings(site: Site, ...folder: string[]): ConfigFile {
  return { path: site.inRoot(...folder, 'settings.json'), format: 'jsonc' };
}

function hooksIn(site: Site, file: ConfigFile): Part {
  return hooks(site, file, {
    grouped: true,
    // On Windows it insists on Git Bash.
    handler: ({ command, gitBash, seconds }) => ({
      type: 'command',
      command: site.platform === 'win32' ? gitBash : command,
      timeout: seconds,
    }),
  });
}

function userServers(site: Site): ConfigFile {
  return firstOf(site, site.inRoot('.mcp.json'), site.inRoot('mcp.json'), site.inHome('.codebuddy.json'));
}

/** It reads only the first of its MCP files that exists, so making an earlier one would hide the user's servers. */
function firstOf(site: Site, preferred: string, ...older: string[]): ConfigFile {
  return { path: [preferred, ...older].find(site.exists) ?? preferred, format: 'jsonc' };
}
