import type { FileChange, Replacement, ToolCall } from '../core/events';
import { LONGEST_TEXT, PastLimit, SOMETHING, UNKNOWN, type Value } from '../core/shell/value';
import { read, show, write } from './files/access';
import { isOrdinary } from './files/ownFiles';
import { remove } from './files/removal';
import type { Site } from './files/site';
import type { Inspection } from './inspection';
import type { Call } from './judge';
import { inspectMcp } from './mcp';
import { Shell } from './shell';

export function inspectTool({ tool }: Call, inspection: Inspection): void {
  const { places } = inspection;
  const site: Site = { inspection, cwd: places.cwd };
  const locate = (path: string): string => places.locateLoosely(path, places.cwd);
  const look = (path: string): void => show(read({ text: locate(path) }, site), site);
  switch (tool.kind) {
    case 'shell':
      new Shell(inspection).judge(tool.command, tool.folder ? locate(tool.folder) : places.cwd, tool.isPowerShell);
      break;
    case 'read':
      // Given a folder, a tool lists its names, unless it reads all that a pattern includes.
      tool.paths.filter((path) => 'include' in tool.input || !places.isFolder(locate(path))).forEach(look);
      break;
    case 'search':
      if (tool.by === 'content' && !/^(?:files_with_matches|count)$/.test(`${tool.input.output_mode}`))
        searched(tool).forEach(look);
      break;
    case 'write':
      for (const path of tool.paths)
        change(locate(path), tool.changes?.filter((each) => each.path === path) ?? [], site);
      break;
    case 'web':
      if (tool.target.startsWith('file://')) look(tool.target);
      break;
    case 'mcp':
      inspectMcp(tool, site);
      break;
  }
  // Last, so that a denial of the part that we have still stands.
  if (tool.flaw) throw new PastLimit(tool.flaw);
}

function searched({ paths, input }: ToolCall & { kind: 'search' }): readonly string[] {
  const glob = input.glob ?? input.include ?? input.include_pattern ?? input.file_glob;
  return typeof glob === 'string' && !glob.startsWith('!') ? [...paths, `${paths[0] ?? '.'}/${glob}`] : paths;
}

function change(path: string, changes: readonly FileChange[], site: Site): void {
  if (changes.length === 0) write(path, SOMETHING, 'tool', site);
  for (const each of changes) {
    if (each.kind === 'removal') remove(path, false, site);
    else
      write(
        path,
        each.kind === 'content' ? { text: each.text } : replaced(path, each.replacements, site),
        'tool',
        site,
      );
  }
}

/** The file after the edits. Only a harness's config needs that, so an ordinary file of the project is not read. */
function replaced(path: string, replacements: readonly Replacement[], { inspection }: Site): Value {
  const { places, written } = inspection;
  const unknown = { text: UNKNOWN + replacements.map(({ after }) => after).join('\n') };
  const real = places.real(path);
  if (isOrdinary(real, places)) return unknown;
  let text = written.get(path)?.text ?? (places.exists(real) ? places.textOf(real, 16 * LONGEST_TEXT) : '');
  if (text === undefined) return unknown;
  for (const { before, after, all } of replacements) {
    inspection.secondsLeft();
    if (!text.includes(before) || (before === '' && text !== '')) return unknown;
    text = all ? text.replaceAll(before, () => after) : text.replace(before, () => after);
    if (text.length > 32 * LONGEST_TEXT) throw new PastLimit('expands to too much text');
  }
  return { text };
}
