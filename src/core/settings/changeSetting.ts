import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { unlessMissing } from '../errors';
import { writePrivateFile } from '../files/privateFiles';
import type { Finding } from '../findings';
import { thisMachine } from '../machine';
import { expandHome, type HubPaths } from '../paths';
import { type Project, projectOf, realPath } from '../project';
import type { MemorySettings } from './settings';
import { parseSettings } from './settingsFile';

/** Sets one of memory's settings, for a folder or else for the user. The file's comments stay. */
export function changeMemorySetting<Name extends keyof MemorySettings>(
  paths: HubPaths,
  folder: string | undefined,
  name: Name,
  value: MemorySettings[Name],
): void {
  editSettings(paths, (text) => {
    // Another key for the same folder could overrule this one.
    const rivals = Object.entries(parseSettings(text).projects ?? {}).flatMap(([key, { memory }]) =>
      folder !== undefined && name in (memory ?? {}) && placeOf(key) === placeOf(folder) ? key : [],
    );
    return [folder, ...rivals].reduce<string>(
      (edited, key) => withValue(edited, memorySettingPath(key, name), value),
      text,
    );
  });
}

/** The same for every spelling of a folder, and in every worktree. */
function placeOf(written: string): string {
  const folder = realPath(expandHome(written, thisMachine().home));
  const { key, root } = projectOf(folder);
  return `${key}\0${relative(root, folder)}`;
}

/** Lets these rules pass on these subjects from now on, in one project. */
export function allowInProject(paths: HubPaths, { root }: Project, findings: readonly Finding[]): void {
  const allow = (text: string, { rule, subject }: Finding): string => {
    const listed = parseSettings(text).projects?.[root]?.guard?.allow;
    if (listed?.some((each) => each.rule === rule && each.subject === subject)) return text;
    return withValue(text, ['projects', root, 'guard', 'allow', listed?.length ?? 0], { rule, subject });
  };
  editSettings(paths, (text) => findings.reduce(allow, text));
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

function withValue(text: string, path: JSONPath, value: unknown): string {
  return applyEdits(text, modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}
