import { OWNER_MARK, SENTINEL } from '../../core/product';
import { objectOf } from '../dialect';
import { claudeStyle, stopUnless } from '../dialects/claudeStyle';
import { edit, patch, read, remove, search, shell, typing, web, write } from '../dialects/tools';
import { holdAsFeedback, specific } from '../dialects/wording';
import { workspaceRoot } from '../dialects/workspace';
import type { Harness } from '../harness';
import { type ConfigFile, definitions, hooks, type OwnedFile, server, skill } from '../parts';
import { CLAUDE_SERVER_SHAPE, type ServerList } from '../servers';
import type { Site } from '../site';

const PATH = ['path', 'file_path'];

export const augment: Harness = {
  id: 'augment',
  name: 'Augment',
  proof: 'documented',
  program: 'auggie',
  open: (prompt) => [prompt],
  dialect: claudeStyle({
    events: {
      SessionStart: ['inject'],
      UserPromptSubmit: [],
      PreToolUse: ['deny', 'rewrite'],
      PostToolUse: ['inject'],
      Stop: ['hold'],
      SessionEnd: [],
    },
    textMayVanishAt: ['SessionStart', 'Stop'],
    names: { UserPromptSubmit: 'PromptSubmit' },
    tools: {
      'launch-process': shell('command', 'cwd'),
      'write-process': typing('input_text'),
      view: read(PATH),
      'save-file': write(PATH, 'file_content'),
      'str-replace-editor': (input) =>
        ('new_str_2' in input ? write(PATH) : edit(PATH, { before: 'old_str_1', after: 'new_str_1' }))(input),
      apply_patch: patch(['input', 'patch']),
      'remove-files': remove('file_paths'),
      'web-fetch': web('url'),
      'web-search': web('query'),
      bash: shell('command'),
      read: read(PATH),
      ls: read(PATH),
      write: write(PATH, 'content'),
      edit: write(PATH),
      grep: search('pattern', 'path'),
      find: search('pattern', 'path', 'name'),
    },
    mcpName: /^(?<tool>.+)_(?<server>[^_]+)$/,
    adapt: (payload) => ({
      session_id: payload.conversation_id,
      cwd: workspaceRoot(payload.workspace_roots),
      prompt: payload.user_prompt,
      tool_response: { output: payload.tool_output, stderr: payload.tool_error },
      last_assistant_message: objectOf(payload.conversation).agentTextResponse,
    }),
    status: (tool, response) => (objectOf(response).stderr ? 'failed' : tool.kind === 'shell' ? 'unknown' : 'ok'),
    amend: {
      Stop: ({ agent_stop_cause: cause }, stop) =>
        stopUnless(cause === 'interrupted', cause === 'error' ? cause : '', stop),
    },
    wording: { hold: (reason, event) => specific(event, holdAsFeedback(reason)) },
  }),
  limits: [
    'Before version 0.30 its subagents are not guarded.',

    'Prompts are captured from version 0.27, and their recall arrives after the first tool call.',
    'Version 1 takes no text at the start of a session, and holds no stop, so a message is only announced there.',
    'The editor plugins keep their MCP servers apart: add ours there yourself.',
  ],
  mcpCaller: { serverRunsInProject: false },
  wiring: {
    root: (host) => host.inHome('.augment'),
    parts: (site) => {
      const script = hookScript(site);
      const { byEvent, ...part } = hooks(site, settings(site), {
        grouped: true,
        handler: ({ event, seconds }) => ({
          type: 'command',
          command: script.path,
          args: [event, SENTINEL],
          timeout: seconds * 1000,
        }),
      });
      // Without this the stop does not say what the answer was.
      const Stop = { ...byEvent.Stop, metadata: { includeConversationData: true } };
      return [
        script,
        { ...part, byEvent: { ...byEvent, Stop }, runs: { field: 'command', form: 'program' } },
        server(settings(site), ['mcpServers'], site.server),
        ...skill(site, site.inHome('.agents', 'skills')),
        ...definitions(site, { agent: 'agents', command: 'commands' }),
      ];
    },
    servers: (site) => [serversIn(settings(site))],
    projectServers: (site) => [serversIn({ path: site.inRoot('.augment', 'settings.json'), format: 'jsonc' })],
  },
};

function settings(site: Site): ConfigFile {
  return { path: site.inRoot('settings.json'), format: 'jsonc' };
}

function serversIn(file: ConfigFile): ServerList {
  return { file, at: ['mcpServers'], shape: { ...CLAUDE_SERVER_SHAPE, stdio: undefined } };
}

/** Augment runs only script files. Versions that pass no arguments name the event in a variable. */
function hookScript(site: Site): OwnedFile {
  const isWindows = site.platform === 'win32';
  const lines = isWindows
    ? [
        'switch (@($args[0], $env:AUGMENT_HOOK_EVENT) -ne $null | Select-Object -First 1) {',
        ...site.hooks.map(({ event, powershell }) => `  ${event} { ${powershell} }`),
        '}',
      ]
    : [
        'case ${1:-$AUGMENT_HOOK_EVENT} in',
        ...site.hooks.map(({ event, command }) => `  ${event}) ${command} ;;`),
        'esac',
      ];
  const text = ['#!/bin/sh', `# ${OWNER_MARK}: generated, so edits are lost.`, ...lines, '']
    .slice(isWindows ? 1 : 0)
    .join('\n');
  return {
    kind: 'file',
    path: site.inRoot('hooks', `harness-hub.${isWindows ? 'ps1' : 'sh'}`),
    text,
    executable: true,
  };
}
