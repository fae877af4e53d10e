import { readFileSync } from 'node:fs';
import { applyEdits, findNodeAtLocation, modify, parseTree } from 'jsonc-parser';
import { unlessMissing } from './errors';
import type { HubPaths } from './paths';
import { writePrivateFile } from './privateFiles';
import type { MemorySettings } from './settings';
import { parseSettings } from './settingsFile';

/** Sets one of memory's settings, for a folder or else for the user. Undefined removes it. The file's comments stay. */
export function changeMemorySetting<Name extends keyof MemorySettings>(
  paths: HubPaths,
  folder: string | undefined,
  name: Name,
  value: MemorySettings[Name] | undefined,
): void {
  const text = new TextDecoder().decode(unlessMissing(() => readFileSync(paths.settings)));
  try {
    parseSettings(text);
  } catch (cause) {
    throw new Error(`${paths.settings} is not valid, so it was not changed: ${(cause as Error).message}`);
  }
  const path = [...(folder === undefined ? [] : ['projects', folder]), 'memory', name];
  const tree = parseTree(text);
  if (value === undefined && !(tree && findNodeAtLocation(tree, path))) return;
  const edits = modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
  writePrivateFile(paths.settings, applyEdits(text, edits));
}
