import type { FileChange, Replacement, ToolAction, ToolCall } from '../../core/events';
import { MCP_SERVER_NAME, MCP_TOOL_NAMES } from '../../core/product';
import { decoded, objectOf, type Payload, textOf } from '../dialect';
import { readPatch } from './patchText';

/** What each of a harness's built-in tools does, by the tool's name. */
export type ToolTable = Readonly<Record<string, ActionReader>>;
type ActionReader = (input: Payload) => ToolAction;

/** An argument's name, or several where it differs between a harness's versions: the first that is there counts. */
type Field = string | readonly string[];

/** The arguments of one replacement. */
interface EditFields {
  readonly before: Field;
  readonly after: Field;
  readonly all?: Field;
  /** Where a call can hold several. */
  readonly list?: Field;
}

export function shell(field: string, folder: Field = []): ActionReader {
  return (input) => ({
    kind: 'shell',
    command: commandLine(input[field]),
    field,
    folder: textOf(argument(input, folder)) || undefined,
  });
}

export function powerShell(field: string): ActionReader {
  return (input) => ({ ...shell(field)(input), isPowerShell: true });
}

/** A tool that types into a running program, which may be a shell. Many calls only look at its output. */
export function typing(field: Field): ActionReader {
  return (input) => {
    const command = textsIn([field].flat().map((name) => input[name])).join('\n');
    return command.trim() ? { kind: 'shell', command } : { kind: 'other' };
  };
}

/** A command comes as one line, or as a program and its arguments. */
export function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return textOf(command);
  const quoted = (word: string): string => (/^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return command.map(textOf).map(quoted).join(' ');
}

export function read(field: Field): ActionReader {
  return (input) => ({ kind: 'read', paths: textsIn(argument(input, field)) });
}

/** A tool that can also read a file outside the project, so that its call can be pointed at one of ours. */
function readAnywhere(field: string): ActionReader {
  return (input) => ({ kind: 'read', paths: textsIn(input[field]), field });
}

/** `content` is the argument that holds the whole new text, if the tool has one. */
export function write(field: Field, content: Field = []): ActionReader {
  return (input) => {
    const text = argument(input, content);
    return changing(
      argument(input, field),
      typeof text === 'string' ? (path) => ({ path, kind: 'content', text }) : undefined,
    );
  };
}

export function edit(field: Field, fields: EditFields): ActionReader {
  return (input) => {
    const listed = [decoded(argument(input, fields.list ?? [])) ?? []].flat().map(objectOf);
    const isOneItself = listed.length === 0 || argument(input, fields.before) !== undefined;
    const edits = isOneItself ? [...listed, input] : listed;
    const replacements = edits.flatMap((each) => replacementIn(each, fields) ?? []);
    // Part of a change would mislead, so an edit that cannot be read leaves all of it unknown.
    if (replacements.length < edits.length) return changing(argument(input, field));
    // Replacing nothing is how these tools make a new file.
    const created = replacements.length === 1 && replacements[0]?.before === '' ? replacements[0].after : undefined;
    return changing(argument(input, field), (path) =>
      created === undefined ? { path, kind: 'replacements', replacements } : { path, kind: 'content', text: created },
    );
  };
}

export function remove(field: Field): ActionReader {
  return (input) => changing(argument(input, field), (path) => ({ path, kind: 'removal' }));
}

export function web(field: Field): ActionReader {
  return (input) => ({ kind: 'web', target: textOf(argument(input, field)) });
}

export function search(pattern: Field, path: Field, by: 'content' | 'name' = 'content'): ActionReader {
  return (input) => ({
    kind: 'search',
    by,
    pattern: textOf(argument(input, pattern)),
    paths: textsIn(argument(input, path)),
  });
}

/** A tool that takes a `*** Begin Patch` text, which alone names the files. */
export function patch(field: Field): ActionReader {
  return (input) => ({ kind: 'write', ...readPatch(textOf(argument(input, field))) });
}

/** A tool through which the model calls any MCP server's. */
export function mcpProxy(server: Field, tool: Field, args: Field): ActionReader {
  return (input) => ({
    kind: 'mcp',
    server: textOf(argument(input, server)),
    tool: textOf(argument(input, tool)),
    arguments: objectOf(decoded(argument(input, args) ?? input)),
  });
}

export const CLAUDE_EDIT: EditFields = { before: 'old_string', after: 'new_string', all: 'replace_all', list: 'edits' };
/** pi's, which OpenClaw has too. */
export const PI_EDIT: EditFields = { before: 'oldText', after: 'newText', list: 'edits' };

/** Claude Code's, which others have taken over. */
export const CLAUDE_TOOLS: ToolTable = {
  Bash: shell('command'),
  PowerShell: powerShell('command'),
  Monitor: (input) => (input.command ? shell('command')(input) : { kind: 'other' }),
  Read: readAnywhere('file_path'),
  NotebookRead: read('notebook_path'),
  Write: write('file_path', 'content'),
  Edit: edit('file_path', CLAUDE_EDIT),
  MultiEdit: edit('file_path', CLAUDE_EDIT),
  NotebookEdit: write('notebook_path'),
  Grep: search('pattern', 'path'),
  Glob: search('pattern', 'path', 'name'),
  WebFetch: web('url'),
  WebSearch: web('query'),
};

const MCP_NAME = /^mcp__(?<server>.+?)__(?<tool>.+)$/;

/** A call from the fields of a payload, whatever their types. */
export function callOf(
  tools: ToolTable,
  call: { name: unknown; input: unknown; id: unknown },
  mcpName?: RegExp,
): ToolCall {
  const [name, input] = [textOf(call.name), objectOf(call.input)];
  return { name, input, callId: textOf(call.id) || undefined, ...actionOf(tools, name, input, mcpName) };
}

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

function changing(named: unknown, changeOf?: (path: string) => FileChange): ToolAction {
  const paths = textsIn(named);
  return { kind: 'write', paths, changes: changeOf && paths.map(changeOf) };
}

function replacementIn(input: Payload, fields: EditFields): Replacement | undefined {
  const [before, after] = [argument(input, fields.before), argument(input, fields.after)];
  if (typeof before !== 'string' || typeof after !== 'string') return undefined;
  return argument(input, fields.all ?? []) ? { before, after, all: true } : { before, after };
}

function textsIn(value: unknown): string[] {
  return [value].flat().map(textOf).filter(Boolean);
}

function argument(input: Payload, field: Field): unknown {
  return [field]
    .flat()
    .map((name) => input[name])
    .find((value) => value !== undefined);
}
