import type { ToolAction } from '../../core/events';
import { objectOf, type Payload, textOf } from '../dialect';

/** What each of a harness's built-in tools does, by the tool's name. */
export type ToolTable = Readonly<Record<string, ActionReader>>;
type ActionReader = (input: Payload) => ToolAction;

export const shell =
  (field: string): ActionReader =>
  (input) => ({ kind: 'shell', command: textOf(input[field]) });
export const read =
  (field: string): ActionReader =>
  (input) => ({ kind: 'read', paths: pathsIn(input[field]) });
export const write =
  (field: string): ActionReader =>
  (input) => ({ kind: 'write', paths: pathsIn(input[field]) });
export const web =
  (field: string): ActionReader =>
  (input) => ({ kind: 'web', target: textOf(input[field]) });

export const search =
  (patternField: string, pathField: string): ActionReader =>
  (input) => ({ kind: 'search', pattern: textOf(input[patternField]), paths: pathsIn(input[pathField]) });

/** A tool that takes a `*** Begin Patch` text, which alone names the files. */
export const patch =
  (field: string): ActionReader =>
  (input) => {
    const headers = textOf(input[field]).matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
    return { kind: 'write', paths: [...headers].map((header) => textOf(header[1]).trim()) };
  };

const MCP_NAME = /^mcp__(?<server>.+?)__(?<tool>.+)$/;

export function actionOf(tools: ToolTable, name: string, input: Payload, mcpName: RegExp = MCP_NAME): ToolAction {
  const builtIn = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (builtIn) return builtIn(input);
  const { server, tool } = mcpName.exec(name)?.groups ?? {};
  return server && tool ? { kind: 'mcp', server, tool } : { kind: 'other' };
}

const OUTPUT_FIELDS = ['stdout', 'stderr', 'output', 'text', 'content', 'result', 'file', 'filenames'];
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
