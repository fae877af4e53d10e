import { readFileSync } from 'node:fs';
import { applyEdits, modify } from 'jsonc-parser';
import { unlessMissing } from './errors';
import type { HubPaths } from './paths';
import { writePrivateFile } from './privateFiles';
import type { MemorySettings } from './settings';
import { parseSettings } from './settingsFile';

/** Sets one of memory's settings, for a folder or else for the user. The file's comments stay. */
export function changeMemorySetting<Name extends keyof MemorySettings>(
  paths: HubPaths,
  folder: string | undefined,
  name: Name,
  value: MemorySettings[Name],
): void {
  const options = { formattingOptions: { insertSpaces: true, tabSize: 2 } };
  editSettings(paths, (text) => applyEdits(text, modify(text, memorySettingPath(folder, name), value, options)));
}

export function memorySettingPath(folder: string | undefined, name: keyof MemorySettings): string[] {
  return [...(folder === undefined ? [] : ['projects', folder]), 'memory', name];
}

/** Refuses a settings file that is not valid. */
export function editSettings(paths: HubPaths, edit: (text: string) => string): void {
  const text = new TextDecoder().decode(unlessMissing(() => readFileSync(paths.settings)));
  try {
    parseSettings(text);
  } catch (cause) {
    throw new Error(`${paths.settings} is not valid, so it was not changed: ${(cause as Error).message}`);
  }
  const edited = edit(text);
  if (edited !== text) writePrivateFile(paths.settings, edited);
}
