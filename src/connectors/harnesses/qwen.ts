import { randomUUID } from 'node:crypto';
import { pathsOf } from '../../core/machine';
import { objectOf } from '../dialect';
import { claudeStyle } from '../dialects/claudeStyle';
import { CLAUDE_EDIT, edit, read, search, shell, web, write } from '../dialects/tools';
import { holdAsFeedback } from '../dialects/wording';
import type { Harness } from '../harness';
import { allowRules, type ConfigFile, definitions, hooks, namingItsShell, server, skill } from '../parts';
import { type Attachment, configOf, joined, type RunSite } from '../running/attachment';
import { inboxBells } from '../running/waking';
import { GEMINI_SERVER_SHAPE, type ServerList } from '../servers';
import type { Site } from '../site';
import { allHooksSwitch } from './shared/switches';

export const qwen: Harness = {
  id: 'qwen',
  name: 'Qwen Code',
  proof: 'live',
  program: 'qwen',
  open: (prompt) => ['-i', prompt],
  headless: { args: [], resume: (session) => ['--resume', session] },
  sessionMarks: [
    'QWEN_CODE_SESSION_ID',
    'QWEN_CODE_PROJECT_DIR',
    'QWEN_PROJECT_DIR',
    'QWEN_CODE_MESSAGING_SOCKET',
    'QWEN_CODE_MESSAGING_TOKEN',
  ],
  resume: (session) => ['--resume', session],
  attach,
  shellVariable: 'QWEN_CODE',
  dialect: claudeStyle({
    events: {
      SessionStart: ['inject'],
      UserPromptSubmit: ['inject'],
      // Its manual also promises text and a rewrite here, but it drops both.
      PreToolUse: ['deny', 'ask'],
      // With no terminal a reply here has no effect, and with one it has not been tried.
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
    tools: {
      run_shell_command: shell('command', 'directory'),
      monitor: shell('command', 'directory'),
      read_file: read('file_path'),
      list_directory: read('path'),
      write_file: write('file_path', 'content'),
      edit: edit('file_path', CLAUDE_EDIT),
      notebook_edit: write('notebook_path'),
      grep_search: search('pattern', 'path'),
      glob: search('pattern', 'path', 'name'),
      web_fetch: web('url'),
      web_search: web('query'),
    },
    adapt: ({ tool_response }) => ({ tool_response: objectOf(tool_response).llmContent }),
    // It also fires with no prompt after each batch of tools.
    amend: { UserPromptSubmit: ({ prompt }, usual) => (prompt ? usual : { kind: 'before-model' }) },
    wording: { hold: holdAsFeedback },
  }),
  wake: {
    proof: 'live',
    bells: (toSessionId, env) =>
      inboxBells(
        env.QWEN_CODE_MESSAGING_SOCKET,
        { msgV: 1, token: env.QWEN_CODE_MESSAGING_TOKEN },
        { msgV: 1, msgId: randomUUID(), priority: 'next', toSessionId },
      ),
  },
  limits: [
    'A tool call reaches the guard only after you have answered its permission dialog.',
    'With `-p`, a call that needs approval is denied.',
    'With `--bare` or `--safe-mode` it runs no hooks, and so no guard.',
  ],
  mcpCaller: { serverRunsInProject: true },
  history: 'qwen',
  wiring: {
    movedBy: ['QWEN_HOME'],
    root: (host) => host.moved.QWEN_HOME ?? host.inHome('.qwen'),
    parts: (site) => [
      hooks(site, settings(site), { grouped: true, handler: namingItsShell(site) }),
      ...allowRules(settings(site), ['permissions', 'allow'], (tool) => `mcp__hub__${tool}`),
      // Otherwise the model has to search for the tools first.
      server(settings(site), ['mcpServers'], { ...site.server, alwaysLoadTools: true }),
      ...skill(site, site.inHome('.agents', 'skills')),
      ...definitions(site, { agent: 'agents', command: 'commands' }),
    ],
    projectParts: (site) => [
      hooks(site, settings(site, '.qwen'), {
        grouped: true,
        // A file for every platform cannot name a shell, and on Windows the default is cmd.
        handler: ({ cmd, seconds }) => ({ type: 'command', command: cmd, timeout: seconds }),
      }),
    ],
    servers: (site) => [serversIn(settings(site))],
    projectServers: (site) => [serversIn(settings(site, '.qwen'))],
    review: (site) => allHooksSwitch(site, settings(site)),
  },
};

const SYSTEM_FOLDERS: Readonly<Record<string, string>> = {
  darwin: '/Library/Application Support/QwenCode',
  win32: 'C:\\ProgramData\\qwen-code',
};

/** Its lowest layer of settings can be moved. The copy keeps what an administrator has put there. */
function attach(site: RunSite): Attachment {
  const { join, dirname } = pathsOf(site);
  const { QWEN_CODE_SYSTEM_SETTINGS_PATH: system, QWEN_CODE_SYSTEM_DEFAULTS_PATH: defaults } = site.env;
  const folder = system ? dirname(system) : (SYSTEM_FOLDERS[site.platform] ?? '/etc/qwen-code');
  const present = site.read({ path: defaults || join(folder, 'system-defaults.json'), format: 'jsonc' });
  const config = joined(present, configOf(site, 'hook', 'permission', 'mcp'));
  return { env: { QWEN_CODE_SYSTEM_DEFAULTS_PATH: site.file('system-defaults.json', config) } };
}

function settings(site: Site, ...folder: string[]): ConfigFile {
  return { path: site.inRoot(...folder, 'settings.json'), format: 'jsonc' };
}

function serversIn(file: ConfigFile): ServerList {
  return { file, at: ['mcpServers'], shape: GEMINI_SERVER_SHAPE };
}
