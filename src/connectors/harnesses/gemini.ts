import type { Happening } from '../../core/events';
import { pathsOf } from '../../core/machine';
import { MCP_SERVER_NAME, OWNER_MARK } from '../../core/product';
import { NOT_TYPED, objectOf, type Payload, textOf } from '../dialect';
import { claudeStyle } from '../dialects/claudeStyle';
import { isUntypedInTerminal } from '../dialects/geminiPrompts';
import { CLAUDE_EDIT, edit, read, search, shell, web, write } from '../dialects/tools';
import { lastRow } from '../dialects/transcript';
import { holdAsFeedback, specific } from '../dialects/wording';
import type { Harness, Review } from '../harness';
import { type ConfigFile, definitions, HARMLESS_TOOLS, hooks, type Part, server, skill } from '../parts';
import { GEMINI_SERVER_SHAPE, type ServerList } from '../servers';
import type { Host, Site } from '../site';

export const gemini: Harness = {
  id: 'gemini',
  name: 'Gemini CLI',
  proof: 'live',
  program: 'gemini',
  open: (prompt) => ['-i', prompt],
  headless: { args: [], resume: (session) => ['--resume', session] },
  sessionMarks: ['GEMINI_SESSION_ID', 'GEMINI_PROJECT_DIR', 'GEMINI_CWD', 'GEMINI_PLANS_DIR'],
  resume: (session) => ['--resume', session],
  shellVariable: 'GEMINI_CLI',
  dialect: claudeStyle({
    events: {
      SessionStart: ['inject'],
      UserPromptSubmit: ['inject'],
      // With no terminal "ask" hangs for good, and a hook cannot tell whether there is one.
      PreToolUse: ['deny', 'rewrite'],
      PostToolUse: ['inject'],
      Stop: ['hold'],
      PreCompact: [],
      Notification: [],
      SessionEnd: [],
    },
    names: {
      UserPromptSubmit: 'BeforeAgent',
      PreToolUse: 'BeforeTool',
      PostToolUse: 'AfterTool',
      Stop: 'AfterAgent',
      PreCompact: 'PreCompress',
    },
    tools: {
      run_shell_command: shell('command', 'dir_path'),
      read_file: read('file_path'),
      read_many_files: read('include'),
      list_directory: read('dir_path'),
      write_file: write('file_path', 'content'),
      replace: edit('file_path', { ...CLAUDE_EDIT, all: 'allow_multiple' }),
      grep_search: search('pattern', 'dir_path'),
      glob: search('pattern', 'dir_path', 'name'),
      web_fetch: web(['url', 'prompt']),
      google_web_search: web('query'),
    },
    adapt: ({ prompt, prompt_response, tool_response }) => ({
      // With no terminal, what the session's start injected comes back in front of the prompt.
      prompt: textOf(prompt).replace(/^<hook_context>.*?<\/hook_context>\s*/s, ''),
      last_assistant_message: prompt_response,
      tool_response: { ...objectOf(tool_response), output: objectOf(tool_response).llmContent },
    }),
    ignoresText: { PostToolUse: ({ tool_response }) => Boolean(objectOf(tool_response).error) },
    amend: {
      UserPromptSubmit: (payload, usual) => (isUntypedInTerminal(payload) ? NOT_TYPED : usual),
      PreToolUse: withMcpContext,
      PostToolUse: withMcpContext,
      Stop: withLatestAnswer,
    },
    status(tool, response) {
      const { error, output } = objectOf(response);
      const exitedBadly = tool.kind === 'shell' && /^Exit Code: -?[1-9]/m.test(textOf(output).slice(-200));
      return error || exitedBadly ? 'failed' : 'ok';
    },
    wording: {
      deny: (reason) => ({ decision: 'deny', reason }),
      rewrite: (input, event) => specific(event, { tool_input: input }),
      hold: holdAsFeedback,
    },
  }),
  limits: [
    'It takes a second settings file only if root owns it, so `run` cannot attach the hub.',

    'In a folder that you have not trusted it runs no hooks, and so no guard, and no MCP servers.',
    "Outside its terminal UI, the reason with which another program's hook holds a stop is captured as a prompt.",
    "A subagent's tool calls cannot be told from the session's own.",
    'It takes no text after a failed tool, so a message waits for the next chance.',
  ],
  mcpCaller: { serverRunsInProject: true },
  history: 'gemini',
  wiring: {
    movedBy: ['GEMINI_CLI_HOME'],
    root: (host) => inItsHome(host, '.gemini'),
    isInstalled(site): boolean {
      const names = site.namesIn(site.root);
      return !names.some((name) => ANTIGRAVITY_FOLDER.test(name)) || OWN_FILES.some((name) => names.includes(name));
    },
    parts: (site) => [
      hooksIn(site, settings(site)),
      { kind: 'file', path: site.inRoot('policies', 'harness-hub.toml'), text: POLICY },
      server(settings(site), ['mcpServers'], site.server, { allows: HARMLESS_TOOLS }),
      ...skill(site, inItsHome(site, '.agents', 'skills')),
      ...definitions(site, { agent: 'agents' }),
    ],
    projectParts: (site) => [hooksIn(site, settings(site, '.gemini'))],
    servers: (site) => [serversIn(settings(site))],
    projectServers: (site) => [serversIn(settings(site, '.gemini'))],
    review,
  },
  instructions: { readsAgentsFile: 'never', files: ['GEMINI.md'], imports: true },
};

const HOOK_NAME = 'harness-hub';
const ANTIGRAVITY_FOLDER = /^antigravity|^config$/;
/** Antigravity has its folders in the same root, but none of these. */
const OWN_FILES = ['settings.json', 'projects.json', 'tmp'];

/** `tools.allowed` draws a warning at every start. With the lowest priority, any rule of the user's wins. */
const POLICY = [
  `# ${OWNER_MARK}: generated, so edits are lost.\n`,
  ...HARMLESS_TOOLS.map(
    (tool) => `[[rule]]\nmcpName = "${MCP_SERVER_NAME}"\ntoolName = "${tool}"\ndecision = "allow"\npriority = 0\n`,
  ),
].join('\n');

/** A tool's name does not show where the server's name ends. */
function withMcpContext({ mcp_context }: Payload, usual: Happening): Happening {
  if (!mcp_context || !('tool' in usual)) return usual;
  const { server_name, tool_name } = objectOf(mcp_context);
  return { ...usual, tool: { ...usual.tool, kind: 'mcp', server: textOf(server_name), tool: textOf(tool_name) } };
}

/** After a held stop, the payload's answer also holds the earlier ones, which are stored already. */
function withLatestAnswer(payload: Payload, usual: Happening): Happening {
  if (usual.kind !== 'stop' || !usual.held) return usual;
  const latest = textOf(lastRow(payload.transcript_path, ({ type }) => type === 'gemini')?.content).trim();
  return latest && usual.answer?.trimEnd().endsWith(latest) ? { ...usual, answer: latest } : usual;
}

/** GEMINI_CLI_HOME stands in for the whole home folder. */
function inItsHome(host: Host, ...names: string[]): string {
  return pathsOf(host).join(host.moved.GEMINI_CLI_HOME ?? host.home, ...names);
}

function settings(site: Site, ...folder: string[]): ConfigFile {
  return { path: site.inRoot(...folder, 'settings.json'), format: 'jsonc' };
}

function hooksIn(site: Site, file: ConfigFile): Part {
  const part = hooks(site, file, {
    grouped: true,
    // It shows the name while the hook runs, or else the whole command.
    handler: ({ command, seconds }) => ({ name: HOOK_NAME, type: 'command', command, timeout: seconds * 1000 }),
  });
  // Its other trigger fires before every model request, with a compaction or without.
  return { ...part, byEvent: { ...part.byEvent, PreCompress: { matcher: 'manual', ...part.byEvent.PreCompress } } };
}

/** With no `type`, it tries a `url` as HTTP and then as SSE. */
function serversIn(file: ConfigFile): ServerList {
  return { file, at: ['mcpServers'], shape: { ...GEMINI_SERVER_SHAPE, sse: { fixed: { type: 'sse' } } } };
}

function review(site: Site): Review {
  const file = settings(site);
  const { enabled, disabled } = objectOf(site.read(file, 'hooksConfig'));
  if (enabled === false) {
    return { switchedOff: `"enabled": false under "hooksConfig" in ${file.path} turns every hook off. Remove it.` };
  }
  return [disabled].flat().includes(HOOK_NAME)
    ? { switchedOff: `Our hooks are turned off in Gemini CLI. Run /hooks enable ${HOOK_NAME} in it.` }
    : {};
}
