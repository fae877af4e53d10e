import { pathsOf } from '../../core/machine';
import { objectOf, textOf } from '../dialect';
import { claudeStyle } from '../dialects/claudeStyle';
import { stopWithAnswer, underCopilotNames } from '../dialects/copilotFamily';
import { commandLine, edit, patch, read, search, shell, typing, write } from '../dialects/tools';
import { specific } from '../dialects/wording';
import type { Harness, Review } from '../harness';
import type { ConfigFile } from '../parts';
import { CLAUDE_SERVER_SHAPE, type ServerList } from '../servers';
import type { Host, Site } from '../site';
import { copilot } from './copilot';
import { inAppData, SYSTEM_FOLDER_VARIABLES } from './shared/systemFolders';

const replaceString = edit('filePath', { before: 'oldString', after: 'newString', list: 'edits' });

/** Its Local engine. Its Copilot engine is Copilot CLI's, and cannot be told from that. */
const LOCAL = claudeStyle({
  events: {
    SessionStart: ['inject'],
    UserPromptSubmit: ['inject'],
    PreToolUse: ['inject', 'deny', 'ask', 'rewrite'],
    PostToolUse: ['inject'],
    Stop: ['hold'],
    SubagentStart: ['inject'],
    SubagentStop: [],
    PreCompact: [],
  },
  tools: {
    run_in_terminal: shell('command'),
    send_to_terminal: typing('command'),
    create_and_run_task: ({ task, workspaceFolder }) => {
      const { command, args = [] } = objectOf(task);
      return {
        kind: 'shell',
        command: `${textOf(command)} ${commandLine(args)}`.trim(),
        folder: textOf(workspaceFolder) || undefined,
      };
    },
    create_directory: write('dirPath'),
    read_file: read('filePath'),
    list_dir: read('path'),
    create_file: write('filePath', 'content'),
    replace_string_in_file: replaceString,
    insert_edit_into_file: write('filePath'),
    edit_notebook_file: write('filePath'),
    multi_replace_string_in_file: ({ replacements }) => {
      const edits = [replacements].flat().map(objectOf);
      const paths = [...new Set(edits.map(({ filePath }) => textOf(filePath)))].filter(Boolean);
      const byFile = paths.map((filePath) =>
        replaceString({ filePath, edits: edits.filter((each) => each.filePath === filePath) }),
      );
      return {
        kind: 'write',
        paths,
        changes: byFile.flatMap((action) => ('changes' in action && action.changes) || []),
      };
    },
    apply_patch: patch('input'),
    grep_search: search('query', 'includePattern'),
    file_search: search('query', [], 'name'),
    fetch_webpage: ({ urls }) => ({ kind: 'web', target: [urls].flat().map(textOf).join(' ') }),
  },
  // Nothing marks where a server's name ends. A second server of one name gets a number.
  mcpName: /^mcp_(?:hub\d*_(?=memory_))?(?<tool>.+)$/,
  amend: { Stop: stopWithAnswer },
  status: (tool) => (tool.kind === 'shell' ? 'unknown' : 'ok'),
  wording: { hold: (reason, event) => specific(event, { decision: 'block', reason }) },
});

export const vscode: Harness = {
  id: 'vscode',
  name: 'VS Code Chat',
  proof: 'documented',
  program: 'code',
  promptLink: 'vscode://GitHub.Copilot-Chat/chat?prompt=',
  dialect: underCopilotNames(LOCAL),
  variables: copilot.variables,
  isCaller: (payload, env) =>
    typeof payload.timestamp === 'string' &&
    'session_id' in payload &&
    !('sessionId' in payload) &&
    /^$|copilot-chat/i.test(textOf(payload.transcript_path)) &&
    !copilot.isCaller?.(payload, env),
  borrows: [
    { from: 'copilot', asItsOwn: true },
    { from: 'claude-code', dialect: LOCAL },
  ],
  limits: [
    "The guard is not told an MCP tool's server, nor the folder that its terminal is in.",

    'Sessions on its Copilot engine count as Copilot CLI.',
    'It shares its hooks with Copilot CLI, so they run in both until both are uninstalled.',
    'A shell command comes with no exit code.',
  ],
  mcpCaller: copilot.mcpCaller,
  wiring: {
    ...copilot.wiring,
    movedBy: ['COPILOT_HOME', ...SYSTEM_FOLDER_VARIABLES],
    root,
    isInstalled: undefined,
    launchesOf: copilot,
    servers: (site) => [...copilot.wiring.servers(site), ownServers(inProfile(site, 'mcp.json'))],
    projectServers: (site) => [
      ...(copilot.wiring.projectServers?.(site) ?? []),
      ownServers({ path: site.inRoot('.vscode', 'mcp.json'), format: 'jsonc' }),
    ],
    review(site): Review {
      const settings = inProfile(site, 'settings.json');
      return site.read(settings, 'chat.useHooks') === false
        ? { switchedOff: `"chat.useHooks" in ${settings.path} turns every hook off. Remove it.` }
        : {};
    },
  },
};

/** The chat extension's storage, which is there only once the agent has run. The editor's own folder proves nothing. */
function root(host: Host): string {
  const storage = ['User', 'globalStorage', 'github.copilot-chat'];
  const stable = inAppData(host, 'Code', ...storage);
  const others = [
    inAppData(host, 'Code - Insiders', ...storage),
    host.inHome('.vscode-server', 'data', ...storage),
    host.inHome('.vscode-server-insiders', 'data', ...storage),
  ];
  return [stable, ...others].find(host.exists) ?? stable;
}

function inProfile(site: Site, name: string): ConfigFile {
  return { path: pathsOf(site).join(site.root, '..', '..', name), format: 'jsonc' };
}

function ownServers(file: ConfigFile): ServerList {
  return {
    file,
    at: ['servers'],
    shape: { ...CLAUDE_SERVER_SHAPE, cwd: true, reference: '${env:NAME}', defaults: false },
  };
}
