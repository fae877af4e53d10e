import { join } from 'node:path';
import { ConfigError } from '../configError';
import type { Disk } from '../disk/disk';
import type { Draft } from '../planning/draft';

export const SKILL_FILE = 'SKILL.md';

const MOST_FILES = 2000;
const MOST_MEGABYTES = 32;

/** The names of the skills in a folder of skills. */
export function skillsIn(disk: Disk, folder: string): string[] {
  return disk.names(folder).filter((name) => !name.startsWith('.') && disk.exists(join(folder, name, SKILL_FILE)));
}

/** A skill's files as the draft has them, by their paths within it, with a character for each byte. */
export function filesOf(draft: Draft, skill: string): Map<string, string> {
  const files = new Map<string, string>();
  let [count, size] = [0, 0];
  const visit = (name: string): void => {
    const path = join(skill, name);
    if (++count > MOST_FILES || size > MOST_MEGABYTES << 20) {
      throw new ConfigError(skill, 1, `The skill is over the limit of ${MOST_FILES} files or ${MOST_MEGABYTES} MB.`);
    }
    if (draft.disk.isFolder(path)) {
      for (const inner of draft.disk.names(path)) if (inner !== '.git') visit(name ? `${name}/${inner}` : inner);
      return;
    }
    const bytes = draft.bytes(path);
    if (bytes !== undefined) files.set(name, bytes);
    size += bytes?.length ?? 0;
  };
  // Our own skill may be in the draft alone.
  visit(draft.disk.isFolder(skill) ? '' : SKILL_FILE);
  return files;
}

export function copyFiles(draft: Draft, files: ReadonlyMap<string, string>, from: string, to: string): void {
  for (const [name, bytes] of files) {
    draft.writeBytes(join(to, name), bytes, draft.disk.isExecutable(join(from, name)) ? 0o700 : undefined);
  }
}
