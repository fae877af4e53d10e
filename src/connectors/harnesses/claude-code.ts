import { textOf } from '../dialect';
import { claudeStyle } from '../dialects/claudeStyle';
import { read, search, shell, web, write } from '../dialects/tools';
import type { Harness } from '../harness';

export const claudeCode: Harness = {
  id: 'claude-code',
  name: 'Claude Code',
  dialect: claudeStyle({
    events: {
      SessionStart: ['inject'],
      UserPromptSubmit: ['inject'],
      PreToolUse: ['inject', 'deny', 'ask', 'rewrite'],
      PermissionRequest: [],
      PostToolUse: ['inject'],
      PostToolUseFailure: ['inject'],
      Stop: ['hold'],
      StopFailure: [],
      SubagentStart: ['inject'],
      SubagentStop: [],
      PreCompact: [],
      Notification: [],
      SessionEnd: [],
    },
    tools: {
      Bash: shell('command'),
      PowerShell: shell('command'),
      Read: read('file_path'),
      Write: write('file_path'),
      Edit: write('file_path'),
      MultiEdit: write('file_path'),
      NotebookEdit: write('notebook_path'),
      Grep: search('pattern', 'path'),
      Glob: search('pattern', 'path'),
      WebFetch: web('url'),
      WebSearch: web('query'),
    },
  }),
  mcpCaller: {
    serverRunsInProject: true,
    fromMeta: (meta) => ({ callId: textOf(meta['claudecode/toolUseId']) }),
  },
};
