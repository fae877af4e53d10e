import { objectOf, textOf } from '../dialect';
import { claudeStyle } from '../dialects/claudeStyle';
import { patch, shell } from '../dialects/tools';
import type { Harness } from '../harness';

export const codex: Harness = {
  id: 'codex',
  name: 'Codex',
  dialect: claudeStyle({
    events: {
      SessionStart: ['inject'],
      UserPromptSubmit: ['inject'],
      // Codex counts "ask" as a failed hook and runs the tool.
      PreToolUse: ['inject', 'deny', 'rewrite'],
      PermissionRequest: [],
      PostToolUse: ['inject'],
      Stop: ['hold'],
      SubagentStart: ['inject'],
      SubagentStop: [],
      PreCompact: [],
      Interrupt: [],
      SessionEnd: [],
    },
    timeoutSeconds: { SessionEnd: 3, Interrupt: 3 },
    tools: { Bash: shell('command'), apply_patch: patch('command') },
    // A shell result comes with no exit code.
    status: (tool) => (tool.kind === 'shell' ? 'unknown' : 'ok'),
    rewriteNeedsAllow: true,
  }),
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
};
