import { constants, copyFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { makePrivateFolder, namesIn, writePrivateFile } from '../../core/files/privateFiles';
import { shortHash } from '../../core/hash';
import type { Log } from '../../core/log';
import type { HubPaths } from '../../core/paths';
import { reportProblem } from '../../core/problems';

const FOLDER = 'damaged';

/** Copies a damaged file to where no save will overwrite it, and tells the user. */
export function setAside(paths: HubPaths, log: Log, file: string, what: string): void {
  // Named by its content, so that meeting the same damage again makes no second copy.
  const copy = join(dirname(file), FOLDER, `${basename(file)}.${shortHash(readFileSync(file, 'latin1'))}.damaged`);
  if (existsSync(copy)) return;
  makePrivateFolder(dirname(copy));
  copyFileSync(file, copy, constants.COPYFILE_EXCL);
  const message = `${file} was damaged (${what}). It is set aside as ${copy}; delete that to dismiss this.`;
  log(message);
  reportProblem(paths, { subject: copy, message, file: copy });
}

/** Blanks forgotten records in a project's set-aside files. A file in which one cannot be found whole is deleted. */
export function scrubSetAside(projectFolder: string, records: readonly { readonly id: string }[]): void {
  for (const name of namesIn(join(projectFolder, FOLDER))) {
    const file = join(projectFolder, FOLDER, name);
    const bytes = readFileSync(file);
    const held = records.filter(({ id }) => bytes.includes(`{"id":${JSON.stringify(id)}`));
    for (const line of held.map((record) => Buffer.from(JSON.stringify(record)))) {
      for (let at = bytes.indexOf(line); at >= 0; at = bytes.indexOf(line, at)) bytes.fill(' ', at, at + line.length);
    }
    if (held.some(({ id }) => bytes.includes(`{"id":${JSON.stringify(id)}`))) rmSync(file);
    else if (held.length > 0) writePrivateFile(file, bytes);
  }
}
