import { OWNER_MARK } from '../../core/product';
import { ConfigError } from '../configError';
import type { OwnedFile } from '../parts';
import type { Draft } from './draft';

const LAUNCHER_LINE = /^.*bin[\\/]+(?:hook|plugin)\b.*$/gm;

/** `written` is the text that we last gave it. */
export function putFile(draft: Draft, { path, text, executable }: OwnedFile, written: string | undefined): void {
  const found = draft.text(path);
  // Git may check a committed file out with other line ends.
  if (found === text || found?.replaceAll('\r\n', '\n') === text) return;
  if (found?.includes(OWNER_MARK) === false) {
    throw new ConfigError(path, 1, 'A file that is not ours has this name. Rename or remove it.');
  }
  if (found !== written && isAnotherHubs(draft, found, text)) {
    draft.notes.add(`${path} was written for another hub folder, and stays.`);
    return;
  }
  draft.findings.push({ subject: path, fault: found === undefined ? 'is missing' : 'was changed' });
  draft.write(path, text, executable ? 0o700 : undefined);
}

export function removeFile(draft: Draft, { path, text }: OwnedFile): void {
  if (!draft.disk.mentions(path, OWNER_MARK) || isAnotherHubs(draft, draft.text(path), text)) return;
  draft.write(path, undefined);
}

/** Another home that shares the folder writes the same file, but for where its launcher is. */
function isAnotherHubs({ launchers }: Draft, found: string | undefined, text: string): boolean {
  if (found === undefined || found === text || launchers.some((launcher) => found.includes(launcher))) return false;
  return found.replace(LAUNCHER_LINE, '') === text.replace(LAUNCHER_LINE, '');
}
