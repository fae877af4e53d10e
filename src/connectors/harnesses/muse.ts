import type { Happening } from '../../core/events';
import type { Payload } from '../dialect';
import { claudeStyle } from '../dialects/claudeStyle';
import { CLAUDE_EDIT, edit, powerShell, read, search, shell, typing, web, write } from '../dialects/tools';
import type { Harness } from '../harness';
import { type ConfigFile, hooks, server, skill } from '../parts';
import type { Site } from '../site';
import { inXdgConfig } from './shared/systemFolders';

export const muse: Harness = {
  id: 'muse',
  name: 'Muse Code',
  proof: 'documented',
  program: 'muse',
  open: (prompt) => [prompt],
  dialect: claudeStyle({
    events: {
      SessionStart: ['inject'],
      UserPromptSubmit: ['inject'],
      // A rewrite may need an "allow" beside it, which may approve the call.
      PreToolUse: ['inject', 'deny', 'ask'],
      PermissionRequest: [],
      PostToolUse: ['inject'],
      PostToolUseFailure: ['inject'],
      Stop: ['hold'],
      StopFailure: [],
      SubagentStart: [],
      SubagentStop: [],
      PreCompact: [],
      Notification: [],
      SessionEnd: [],
    },
    // Nothing says what becomes of a question in its other modes.
    asksIn: ['default'],
    tools: {
      bash: shell('command', 'workdir'),
      powershell: powerShell('command'),
      bash_input: typing(['chars', 'input', 'text']),
      read_file: read('path'),
      write_file: write('path', 'content'),
      edit_file: edit('path', CLAUDE_EDIT),
      search: search(['pattern', 'query'], ['path', 'paths']),
      web_fetch: web('url'),
    },
    adapt: (payload) => ({ agent_id: payload.subagent_id }),
    status: (tool) => (tool.kind === 'shell' ? 'unknown' : 'ok'),
    amend: {
      PreToolUse: unlessReminder,
      PostToolUse: unlessReminder,
      SubagentStart: unlessReminder,
      SubagentStop: unlessReminder,
    },
  }),
  limits: [
    'It skips hooks whose payload is over 256 KiB, so such a call is not guarded.',
    'The name of its shell tool on Windows is not documented, so `powershell` is assumed.',
    'It clears the environment, so HARNESS_HUB_DISABLE does not reach its hooks.',
  ],
  mcpCaller: { serverRunsInProject: false },
  wiring: {
    movedBy: ['XDG_CONFIG_HOME'],
    root: (host) => inXdgConfig(host, 'muse'),
    parts: (site) => [
      hooks(site, settings(site), { grouped: true }),
      server(settings(site), serversKey(site), { transport: 'stdio', ...site.server }),
      ...skill(site, site.inHome('.agents', 'skills')),
    ],
    projectParts: (site) => [
      hooks(site, { path: site.inRoot('.muse', 'hooks.json'), format: 'json' }, { grouped: true }),
    ],
    servers: (site) => [
      {
        file: settings(site),
        at: serversKey(site),
        shape: { stdio: { transport: 'stdio' }, http: { fixed: { transport: 'streamable_http' } } },
      },
    ],
  },
};

function settings(site: Site): ConfigFile {
  return { path: site.inRoot('settings.json'), format: 'json', required: { schema_version: 1 } };
}

/** Both keys in one file switch MCP off. */
function serversKey(site: Site): string[] {
  return [site.read(settings(site), 'mcp_servers') === undefined ? 'mcpServers' : 'mcp_servers'];
}

/** Muse runs a subagent of its own after each turn. */
function unlessReminder({ tool_name, subagent_id }: Payload, usual: Happening): Happening | undefined {
  return tool_name === 'submit_reminder_decision' || subagent_id === 'goal-reminder' ? undefined : usual;
}
