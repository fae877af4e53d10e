import { type Environment, pathsOf } from '../../core/machine';
import { compareVersions } from '../../core/product';
import { textOf } from '../dialect';
import { claudeStyle } from '../dialects/claudeStyle';
import { CLAUDE_TOOLS } from '../dialects/tools';
import { specific } from '../dialects/wording';
import type { Harness } from '../harness';
import { allowRules, type ConfigFile, definitions, hooks, namingItsShell, server, skill } from '../parts';
import { attachLikeClaude } from '../running/attachment';
import { inboxBells } from '../running/waking';
import { CLAUDE_SERVER_SHAPE } from '../servers';
import type { Site } from '../site';
import { allHooksSwitch } from './shared/switches';

export const claudeCode: Harness = {
  id: 'claude-code',
  name: 'Claude Code',
  proof: 'live',
  program: 'claude',
  open: (prompt) => [prompt],
  headless: { args: ['-p'], resume: (session) => ['-p', '--resume', session] },
  sessionMarks: [
    'CLAUDE_CODE_SESSION_ID',
    'CLAUDE_CODE_ENTRYPOINT',
    'CLAUDE_CODE_SSE_PORT',
    'CLAUDE_PID',
    'CLAUDE_PROJECT_DIR',
  ],
  resume: (session) => ['--resume', session],
  attach: attachLikeClaude,
  unhookedBy: ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'],
  shellVariable: 'CLAUDECODE',
  dialect: claudeStyle({
    events: {
      SessionStart: ['inject'],
      UserPromptSubmit: ['inject'],
      PreToolUse: ['inject', 'deny', 'ask', 'rewrite'],
      PermissionRequest: ['permit'],
      PostToolUse: ['inject'],
      PostToolUseFailure: ['inject'],
      Stop: ['hold'],
      StopFailure: [],
      SubagentStart: ['inject'],
      SubagentStop: [],
      PreCompact: [],
      Notification: [],
      Interrupt: [],
      SessionEnd: [],
    },
    tools: CLAUDE_TOOLS,
    // A "block" shows as a hook's error, and the model is sent its text twice. Older versions know no other way.
    wordingIn: (env) =>
      compareVersions(versionIn(env), '2.1.163') < 0
        ? {}
        : { hold: (additionalContext, event) => specific(event, { additionalContext }) },
  }),
  variables: ['CLAUDE_CODE_SESSION_ID', 'AI_AGENT'],
  // A harness that is started from Claude Code's shell inherits the variable, but has a session of its own.
  isCaller: (payload, env) => payload.session_id !== undefined && payload.session_id === env.CLAUDE_CODE_SESSION_ID,
  wake: {
    proof: 'live',
    bells: (_session, env) => [
      ...inboxBells(env.CLAUDE_CODE_MESSAGING_SOCKET, { token: env.CLAUDE_CODE_MESSAGING_TOKEN }),
      { kind: 'channel' },
    ],
  },
  limits: [
    'With `--bare`, `--safe-mode` or `--restricted`, and in a folder that you have not yet trusted, it runs no hooks and so no guard.',
    'With `-p`, a call that needs approval is denied.',
  ],
  mcpCaller: {
    serverRunsInProject: true,
    fromMeta: (meta) => ({ callId: textOf(meta['claudecode/toolUseId']) }),
  },
  history: 'claude-code',
  wiring: {
    movedBy: ['CLAUDE_CONFIG_DIR'],
    root: (host) => host.moved.CLAUDE_CONFIG_DIR ?? host.inHome('.claude'),
    parts: (site) => [
      hooks(site, settings(site), {
        grouped: true,
        handler: namingItsShell(site),
      }),
      ...allowRules(settings(site), ['permissions', 'allow'], (tool) => `mcp__hub__${tool}`),
      server(state(site), ['mcpServers'], { type: 'stdio', ...site.server }),
      ...skill(site, site.inRoot('skills')),
      ...definitions(site, { agent: 'agents', command: 'commands' }),
    ],
    // Copilot runs these files too, and would drop `args`.
    projectParts: (site) => {
      const name = site.scope === 'local' ? 'settings.local.json' : 'settings.json';
      return [hooks(site, { path: site.inRoot('.claude', name), format: 'json' }, { grouped: true })];
    },
    servers: (site) => [{ file: state(site), at: ['mcpServers'], shape: CLAUDE_SERVER_SHAPE }],
    projectServers: (site) => [
      { file: { path: site.inRoot('.mcp.json'), format: 'json' }, at: ['mcpServers'], shape: CLAUDE_SERVER_SHAPE },
      // Where `claude mcp add` puts a server unless it is told otherwise.
      {
        file: state(site),
        at: ['projects', site.root.replaceAll('\\', '/'), 'mcpServers'],
        shape: CLAUDE_SERVER_SHAPE,
      },
    ],
    review: (site) => allHooksSwitch(site, settings(site)),
    switchesAlsoIn: (site, project) => [`${project}/.claude/settings.json`, site.inRoot('settings.local.json')],
  },
  instructions: {
    readsAgentsFile: 'as-fallback',
    files: ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'],
    inherits: true,
    imports: true,
  },
};

function versionIn({ AI_AGENT = '' }: Environment): string {
  return /^claude-code_(\d+)[.-](\d+)[.-](\d+)/.exec(AI_AGENT)?.slice(1).join('.') ?? '0';
}

function settings(site: Site): ConfigFile {
  return { path: site.inRoot('settings.json'), format: 'json' };
}

/** This file lies beside the default root, but inside a moved one. */
function state(site: Site): ConfigFile {
  const moved = site.moved.CLAUDE_CONFIG_DIR;
  return { path: moved ? pathsOf(site).join(moved, '.claude.json') : site.inHome('.claude.json'), format: 'json' };
}
