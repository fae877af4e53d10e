import type { ToolAction } from '../../core/events';
import { MCP_SERVER_NAME, MCP_TOOL_NAMES } from '../../core/product';
import { objectOf, type Payload, textOf } from '../dialect';

/** What each of a harness's built-in tools does, by the tool's name. */
export type ToolTable = Readonly<Record<string, ActionReader>>;
type ActionReader = (input: Payload) => ToolAction;

/** An argument's name, or several where it differs between a harness's versions: the first that is there counts. */
type Field = string | readonly string[];

export function shell(field: string): ActionReader {
  return (input) => ({ kind: 'shell', command: textOf(input[field]), field });
}

export function read(field: Field): ActionReader {
  return (input) => ({ kind: 'read', paths: pathsIn(argument(input, field)) });
}

/** A tool that can also read a file outside the project, so that its call can be pointed at one of ours. */
function readAnywhere(field: string): ActionReader {
  return (input) => ({ kind: 'read', paths: pathsIn(input[field]), field });
}

export function write(field: Field): ActionReader {
  return (input) => ({ kind: 'write', paths: pathsIn(argument(input, field)) });
}

export function web(field: Field): ActionReader {
  return (input) => ({ kind: 'web', target: textOf(argument(input, field)) });
}

export function search(pattern: Field, path: Field, by: 'content' | 'name' = 'content'): ActionReader {
  return (input) => ({
    kind: 'search',
    by,
    pattern: textOf(argument(input, pattern)),
    paths: pathsIn(argument(input, path)),
  });
}

/** A tool that takes a `*** Begin Patch` text, which alone names the files. */
export function patch(field: Field): ActionReader {
  return (input) => {
    const headers = textOf(argument(input, field)).matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
    return { kind: 'write', paths: [...headers].map((header) => textOf(header[1]).trim()) };
  };
}

/** A tool through which the model calls any MCP server's. */
export function mcpProxy(server: Field, tool: Field): ActionReader {
  return (input) => ({ kind: 'mcp', server: textOf(argument(input, server)), tool: textOf(argument(input, tool)) });
}

/** Claude Code's, which others have taken over. */
export const CLAUDE_TOOLS: ToolTable = {
  Bash: shell('command'),
  PowerShell: shell('command'),
  Read: readAnywhere('file_path'),
  Write: write('file_path'),
  Edit: write('file_path'),
  MultiEdit: write('file_path'),
  NotebookEdit: write('notebook_path'),
  Grep: search('pattern', 'path'),
  Glob: search('pattern', 'path', 'name'),
  WebFetch: web('url'),
  WebSearch: web('query'),
};

const MCP_NAME = /^mcp__(?<server>.+?)__(?<tool>.+)$/;

/** Where `mcpName` finds no server, our own tools are known by their names. */
export function actionOf(tools: ToolTable, name: string, input: Payload, mcpName: RegExp = MCP_NAME): ToolAction {
  const builtIn = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (builtIn) return builtIn(input);
  const { server, tool } = mcpName.exec(name)?.groups ?? {};
  if (!tool) return { kind: 'other' };
  return { kind: 'mcp', server: server ?? (MCP_TOOL_NAMES.includes(tool) ? MCP_SERVER_NAME : ''), tool };
}

const OUTPUT_FIELDS = ['stdout', 'stderr', 'output', 'text', 'content', 'result', 'file', 'filenames', 'error'];
const DEEPEST_OUTPUT = 5;

/** The text in a tool's response, whose shape differs from tool to tool. */
export function outputOf(response: unknown, depth = 0): string {
  if (typeof response === 'string') return response;
  if (depth === DEEPEST_OUTPUT) return '';
  const parts = Array.isArray(response) ? response : OUTPUT_FIELDS.map((field) => objectOf(response)[field]);
  return parts
    .map((part) => (part ? outputOf(part, depth + 1) : ''))
    .filter(Boolean)
    .join('\n');
}

function pathsIn(value: unknown): string[] {
  return [value].flat().map(textOf).filter(Boolean);
}

function argument(input: Payload, field: Field): unknown {
  return [field]
    .flat()
    .map((name) => input[name])
    .find((value) => value !== undefined);
}
