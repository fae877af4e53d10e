import { plural } from '../../core/text/text';
import { decoded, objectOf } from '../dialect';
import { claudeStyle } from '../dialects/claudeStyle';
import {
  CLAUDE_EDIT,
  commandLine,
  edit,
  outputOf,
  patch,
  read,
  search,
  shell,
  typing,
  web,
  write,
} from '../dialects/tools';
import type { Harness, InstalledHook, Review } from '../harness';
import { type ConfigFile, hooks, server, skill } from '../parts';
import type { Site } from '../site';
import { inLocalAppData } from './shared/systemFolders';

const LONGEST_TIMEOUT = 300;

export const hermes: Harness = {
  id: 'hermes',
  name: 'Hermes Agent',
  proof: 'documented',
  program: 'hermes',
  open: (prompt) => ['chat', '-q', prompt],
  dialect: claudeStyle({
    events: {
      SessionStart: [],
      UserPromptSubmit: ['inject'],
      // Newer versions can ask, but older ones ignore that reply and run the tool.
      PreToolUse: ['deny', 'rewrite'],
      PostToolUse: [],
      Stop: ['hold'],
      Answer: [],
      Interrupt: [],
      SubagentStart: [],
      SubagentStop: [],
      SessionEnd: [],
    },
    textMayVanishAt: ['UserPromptSubmit'],
    names: {
      SessionStart: 'on_session_start',
      UserPromptSubmit: 'pre_llm_call',
      PreToolUse: 'pre_tool_call',
      PostToolUse: 'post_tool_call',
      Stop: 'pre_verify',
      Answer: 'post_llm_call',
      Interrupt: 'on_session_end',
      SubagentStart: 'subagent_start',
      SubagentStop: 'subagent_stop',
      SessionEnd: 'on_session_finalize',
    },
    timeoutSeconds: { PreToolUse: LONGEST_TIMEOUT, Stop: LONGEST_TIMEOUT },
    tools: {
      terminal: shell('command', 'workdir'),
      execute_code: ({ code }) => ({ kind: 'shell', command: commandLine(['python3', '-c', code]) }),
      process: typing('data'),
      read_file: read('path'),
      write_file: write('path', 'content'),
      patch: (input) => (input.mode === 'patch' ? patch('patch') : edit('path', CLAUDE_EDIT))(input),
      search_files: search('pattern', 'path'),
      web_search: web('query'),
    },
    mcpName: /^mcp_+(?<server>[^_]+)_+(?<tool>.+)$/,
    adapt: (payload) => {
      const extra = objectOf(payload.extra);
      return {
        prompt: outputOf(extra.user_message),
        tool_use_id: extra.tool_call_id,
        tool_response: { result: decoded(extra.result) || extra.error_message, status: extra.status },
        last_assistant_message: extra.assistant_response,
        stop_hook_active: Number(extra.attempt) > 0,
        interrupted: extra.interrupted,
      };
    },
    status: (_tool, response) => {
      const { result, status } = objectOf(response);
      return status === 'error' || status === 'blocked' || Number(objectOf(result).exit_code) ? 'failed' : 'ok';
    },
    // Despite its name, on_session_end fires after every turn.
    amend: { Interrupt: ({ interrupted }, interrupt) => (interrupted ? interrupt : { kind: 'stop', held: false }) },
    wording: {
      inject: (context) => ({ context }),
      deny: (message) => ({ action: 'block', message }),
      rewrite: (args) => ({ action: 'modify', args }),
      hold: (message) => ({ action: 'continue', message }),
    },
  }),
  limits: [
    'Python that runs through `execute_code` is judged as `python3 -c` would be.',
    'A stop can be held only in a turn that edited code.',
    'Text that comes with a prompt may not outlast the turn, so a message is only announced there.',
  ],
  mcpCaller: { serverRunsInProject: false },
  wiring: {
    movedBy: ['HERMES_HOME', 'LOCALAPPDATA'],
    root: (host) =>
      host.moved.HERMES_HOME ?? (host.platform === 'win32' ? inLocalAppData(host, 'hermes') : host.inHome('.hermes')),
    parts: (site) => [
      hooks(site, config(site), {
        grouped: false,
        handler: ({ words, seconds }) => ({ command: words, timeout: seconds }),
      }),
      server(config(site), ['mcp_servers'], site.server),
      // Its agent edits skills in place, which through a link would change every harness's.
      ...skill(site, site.inRoot('skills'), { copy: true }),
    ],
    servers: (site) => [{ file: config(site), at: ['mcp_servers'], shape: { http: {}, reference: '${NAME}' } }],
    review,
  },
  instructions: { readsAgentsFile: 'as-fallback', files: ['.hermes.md', 'HERMES.md'], imports: false },
};

function config(site: Site): ConfigFile {
  return { path: site.inRoot('config.yaml'), format: 'yaml' };
}

function review(site: Site, installed: readonly InstalledHook[]): Review {
  if (site.read(config(site), 'hooks_auto_accept') === true) return {};
  const allowlist: ConfigFile = { path: site.inRoot('shell-hooks-allowlist.json'), format: 'json' };
  const approvals = [site.read(allowlist, 'approvals')].flat().map(objectOf);
  const waiting = installed.filter(
    ({ event, handler }) =>
      !approvals.some((approval) => approval.event === event && approval.command === handler.command),
  );
  if (waiting.length === 0) return {};
  return {
    pendingTrust: `Hermes skips ${plural(waiting.length, 'hook')} until you approve. Start hermes in a terminal, and it asks.`,
  };
}
