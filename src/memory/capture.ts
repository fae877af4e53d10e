import { relative, resolve } from 'node:path';
import type { HubEvent, ToolCall, ToolResult } from '../core/events';
import { shortHash } from '../core/hash';
import { MCP_SERVER_NAME } from '../core/product';
import { isInside, type Project, realPath } from '../core/project';
import type { MemoryRecord } from '../core/records';
import { subjectOf } from '../core/text/callText';
import { sanitize } from '../core/text/sanitize';
import { oneLine } from '../core/text/text';

/** In characters, but for `files`. */
const LIMITS = { message: 20_000, command: 2000, output: 1500, path: 500, name: 200, files: 50 };

type Content = Pick<MemoryRecord, 'kind' | 'text' | 'tool'>;

/** What is worth remembering of an event, if anything. */
export function recordOf(event: HubEvent, project: Project): MemoryRecord | undefined {
  const content = contentOf(event, project);
  if (!content?.text) return undefined;
  const { harness, session, subagent } = event;
  const { kind, text, tool } = content;
  const time = new Date(event.time).toISOString();
  return {
    id: shortHash(event.id),
    session,
    harness,
    kind,
    time,
    text,
    branch: project.branch,
    subagent,
    tool,
    cwd: kind === 'prompt' ? event.cwd : undefined,
  };
}

function contentOf(event: HubEvent, project: Project): Content | undefined {
  switch (event.kind) {
    case 'prompt':
    case 'answer':
      return { kind: event.kind, text: sanitize(event.text, LIMITS.message) };
    case 'stop':
      return { kind: 'answer', text: sanitize(event.answer ?? '', LIMITS.message) };
    case 'after-tool':
      return touchesMemory(event.tool) ? undefined : toolContent(event.tool, event.result, event.cwd, project);
    default:
      return undefined;
  }
}

function toolContent(call: ToolCall, result: ToolResult, cwd: string, project: Project): Content {
  const name = sanitize(call.name, LIMITS.name);
  const command = call.kind === 'shell' ? sanitize(call.command, LIMITS.command) : undefined;
  const paths = 'paths' in call ? call.paths.slice(0, LIMITS.files) : [];
  const files = paths.map((path) => sanitize(projectPath(path, cwd, project), LIMITS.path));
  const heading = [name, command ?? sanitize(subjectOf(call), LIMITS.path), ...files].filter(Boolean).join(' ');
  return {
    kind: 'tool',
    text: `${oneLine(heading)}${result.status === 'failed' ? ' (failed)' : ''}\n${sanitize(result.output, LIMITS.output)}`.trim(),
    tool: { name, action: call.kind, outcome: result.status, command, files: files.length > 0 ? files : undefined },
  };
}

/** Relative to the worktree where it can be, so that the same file has one name in every worktree. */
export function projectPath(path: string, cwd: string, project: Project): string {
  if (path.length > LIMITS.path || path.includes('\0')) return path;
  const written = resolve(cwd, path);
  const inProject = [written, resolve(realPath(cwd), relative(cwd, written))].find((file) =>
    isInside(project.root, file),
  );
  return inProject ? relative(project.root, inProject).replaceAll('\\', '/') || '.' : written;
}

const OWN_COMMAND_OR_FOLDER =
  /\bharness-hub(?:\.cmd)?["']? +(?:search|sessions|show|remember|forget|export|events|inbox|handoff|skills +(?:suggest|polish))\b|\.harness-hub[\\/](?:store|spool|memory|prompts|drafts)\b/;

/** Storing these would copy memories, and bring back forgotten ones. */
function touchesMemory(call: ToolCall): boolean {
  if (call.kind === 'mcp') return call.server === MCP_SERVER_NAME;
  const targets = call.kind === 'shell' ? [call.command] : 'paths' in call ? call.paths : [];
  return targets.some((target) => OWN_COMMAND_OR_FOLDER.test(target));
}
