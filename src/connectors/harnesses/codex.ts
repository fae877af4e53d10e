import { createHash } from 'node:crypto';
import { plural } from '../../core/text/text';
import { objectOf, textOf } from '../dialect';
import { claudeStyle } from '../dialects/claudeStyle';
import { patch, read, shell } from '../dialects/tools';
import { specific } from '../dialects/wording';
import type { Json } from '../formats/format';
import { renderToml } from '../formats/tomlText';
import type { Harness, InstalledHook, Review } from '../harness';
import { type ConfigFile, hooks, server, skill } from '../parts';
import { type Attachment, configOf, type RunSite } from '../running/attachment';
import { WAKE_NOTICE } from '../running/waking';
import type { ServerShape } from '../servers';
import type { Site } from '../site';

const WRITING_TOOLS = ['memory_store', 'relay_send', 'relay_reply', 'relay_ask'];

export const codex: Harness = {
  id: 'codex',
  name: 'Codex',
  proof: 'live',
  program: 'codex',
  open: (prompt) => [prompt],
  headless: { args: ['exec', '-'], resume: (session) => ['exec', 'resume', session, '-'] },
  sessionMarks: ['CODEX_SESSION_ID'],
  resume: (session) => ['resume', session],
  attach,
  shellVariable: 'CODEX_THREAD_ID',
  dialect: claudeStyle({
    events: {
      SessionStart: ['inject'],
      UserPromptSubmit: ['inject'],
      // Codex counts "ask" as a failed hook and runs the tool.
      PreToolUse: ['inject', 'deny', 'rewrite'],
      PermissionRequest: ['permit'],
      PostToolUse: ['inject'],
      Stop: ['hold'],
      SubagentStart: ['inject'],
      SubagentStop: [],
      PreCompact: [],
      Interrupt: [],
      SessionEnd: [],
    },
    timeoutSeconds: { SessionEnd: 3, Interrupt: 3 },
    tools: { Bash: shell('command'), apply_patch: patch('command'), view_image: read('path') },
    // A shell result comes with no exit code.
    status: (tool) => (tool.kind === 'shell' ? 'unknown' : 'ok'),
    // Codex ignores a rewrite that does not also approve the call.
    wording: { rewrite: (updatedInput, event) => specific(event, { permissionDecision: 'allow', updatedInput }) },
  }),
  wake: {
    proof: 'live',
    bells: (thread) => [
      { kind: 'program', command: 'codex', args: ['queue', `--thread=${thread}`, '--message', WAKE_NOTICE] },
    ],
  },
  limits: [
    "The guard is not told a command's `workdir`, and judges it as if in the session's folder.",
    "Hooks that you have not trusted are skipped, the guard's too.",
    'Text typed into a running shell fires no hook, and is not guarded.',
    'A shell command comes with no exit code.',
    'Waking needs `codex` on its PATH and the default CODEX_HOME, and reaches only the latest session of its daemon.',
    'Its daemon keeps a session after `/quit`, so that session still counts as live.',
  ],
  mcpCaller: {
    serverRunsInProject: false,
    fromMeta: (meta) => {
      const folders = Object.keys(objectOf(objectOf(meta['x-codex-turn-metadata']).workspaces));
      return {
        session: textOf(meta.sessionId),
        callId: textOf(meta.callId),
        folder: folders.length === 1 ? folders[0] : undefined,
      };
    },
  },
  history: 'codex',
  wiring: {
    movedBy: ['CODEX_HOME'],
    root: (host) => host.moved.CODEX_HOME ?? host.inHome('.codex'),
    parts: (site) => [
      hooks(site, { path: site.inRoot('hooks.json'), format: 'json' }, { grouped: true }),
      // Tools that only read need no approval. Codex itself writes the user's "always allow" under `tools`.
      server(
        config(site),
        ['mcp_servers'],
        {
          ...site.server,
          tools: Object.fromEntries(WRITING_TOOLS.map((tool) => [tool, { approval_mode: 'approve' }])),
        },
        { adjustable: ['tools'], allows: WRITING_TOOLS },
      ),
      ...skill(site, site.inHome('.agents', 'skills')),
    ],
    projectParts: (site) => [
      hooks(site, { path: site.inRoot('.codex', 'hooks.json'), format: 'json' }, { grouped: true }),
    ],
    servers: (site) => [{ file: config(site), at: ['mcp_servers'], shape: SERVER_SHAPE }],
    projectServers: (site) => [
      {
        file: { path: site.inRoot('.codex', 'config.toml'), format: 'toml' },
        at: ['mcp_servers'],
        shape: SERVER_SHAPE,
      },
    ],
    review,
    whenHooksMove: 'Codex trusts a hook by its position, so approve it again with /hooks.',
  },
  instructions: { readsAgentsFile: 'unless-overridden', override: 'AGENTS.override.md' },
};

const SERVER_SHAPE: ServerShape = { http: { headersAt: ['http_headers'] }, reference: 'by-name', cwd: true };

function config(site: Site): ConfigFile {
  return { path: site.inRoot('config.toml'), format: 'toml' };
}

/** Trusts our own hooks for this run. Codex's flag for that would also run every other hook that awaits review. */
function attach(site: RunSite): Attachment {
  const { hooks, mcp_servers } = configOf(site, 'hook', 'mcp');
  const source = site.platform === 'win32' ? 'C:\\<session-flags>\\config.toml' : '/<session-flags>/config.toml';
  const state = site.hooks.map(({ event, command, seconds }) => [
    `${source}:${snakeCase(event)}:0:0`,
    { trusted_hash: trustHash({ event, handler: { type: 'command', command, timeout: seconds } }) },
  ]);
  const overrides = { hooks: { ...objectOf(hooks), state: Object.fromEntries(state) }, mcp_servers };
  const options = Object.entries(overrides).flatMap(([key, value]) => ['-c', `${key}=${renderToml(value as Json)}`]);
  return { args: ['--no-daemon', ...options] };
}

function review(site: Site, installed: readonly InstalledHook[]): Review {
  const untrusted = installed.filter((hook) => stateOf(site, hook).trusted_hash !== trustHash(hook));
  const disabled = installed.filter((hook) => stateOf(site, hook).enabled === false).map((hook) => hook.event);
  const someOff = `Turned off in Codex: ${disabled.join(', ')}. Turn on again with /hooks.`;
  const allOff = `"hooks = false" under [features] in ${config(site).path} turns every hook off. Remove it.`;
  return {
    ...(untrusted.length > 0 && {
      pendingTrust: `Codex skips ${plural(untrusted.length, 'hook')} until you approve. Start codex and trust them, or run /hooks in it.`,
    }),
    ...(disabled.length > 0 && { switchedOff: someOff }),
    ...(site.read(config(site), 'features', 'hooks') === false && { switchedOff: allOff }),
  };
}

/** What Codex has recorded about a hook. It resolves links in the root only when CODEX_HOME names it. */
function stateOf(site: Site, { event, position }: InstalledHook): Readonly<Record<string, unknown>> {
  const file = site.moved.CODEX_HOME ? site.inRealRoot('hooks.json') : site.inRoot('hooks.json');
  return objectOf(site.read(config(site), 'hooks', 'state', [file, snakeCase(event), ...position].join(':')));
}

/** Codex hashes the hook as compact JSON, with sorted keys and its defaults filled in. */
function trustHash({ event, handler }: Omit<InstalledHook, 'position'>): string {
  const { async = false, command, timeout = 600, type } = handler;
  const hashed = { event_name: snakeCase(event), hooks: [{ async, command, timeout: Number(timeout), type }] };
  return `sha256:${createHash('sha256').update(JSON.stringify(hashed)).digest('hex')}`;
}

function snakeCase(event: string): string {
  return event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
}
