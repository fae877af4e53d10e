import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { unlessMissing } from '../../core/errors';
import { namesIn, writePrivateFile } from '../../core/files/privateFiles';
import { parseStoredLine } from '../../core/files/storedLine';
import { shortHash } from '../../core/hash';
import type { HubPaths } from '../../core/paths';
import type { StoredProject } from '../../core/records';
import { refuseNewerFormat, STORE_FORMAT } from './format';
import type { SetAside } from './projectStore';

/** Personal notes are kept as a project of their own. Any other key is an absolute path. */
export const PERSONAL = 'personal';

const DESCRIPTION = 'project.json';
const HOLDS_RECORDS = /\.db$|\.index$|^journal-/;

export function folderOf(paths: HubPaths, key: string): string {
  const name = basename(key.replace(/[\\/]\.git$/, ''))
    .replace(/[^\w-]/g, '')
    .slice(0, 40);
  return join(paths.store, `${name}-${shortHash(key)}`);
}

/** Creates the project's folder if need be. Throws if a newer version wrote it. */
export function prepareFolder(folder: string, key: string, setAside: SetAside): void {
  const file = join(folder, DESCRIPTION);
  const { format } = descriptionIn(folder);
  if (format !== undefined) {
    refuseNewerFormat(file, format);
    return;
  }
  if (existsSync(file)) setAside(file, 'it is not JSON; it held no records');
  writePrivateFile(file, JSON.stringify({ format: STORE_FORMAT, key }));
}

/** Every project that has records, the personal notes included. */
export function storedProjects(paths: HubPaths): StoredProject[] {
  return namesIn(paths.store).flatMap((name) => {
    const folder = join(paths.store, name);
    const { key } = descriptionIn(folder);
    const files = namesIn(folder).filter((file) => HOLDS_RECORDS.test(file));
    const bytes = files.reduce(
      (sum, file) => sum + (statSync(join(folder, file), { throwIfNoEntry: false })?.size ?? 0),
      0,
    );
    return key && bytes > 0 ? { key, bytes, exists: key === PERSONAL || existsSync(key) } : [];
  });
}

function descriptionIn(folder: string): { format?: number; key?: string } {
  return parseStoredLine(unlessMissing(() => readFileSync(join(folder, DESCRIPTION), 'utf8')) ?? '') ?? {};
}
