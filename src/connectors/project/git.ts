import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import type { Machine } from '../../core/machine';
import { OWNER_MARK } from '../../core/product';
import { ConfigError } from '../configError';
import type { Draft } from '../planning/draft';
import { emptyRecord } from '../planning/manifest';

export function trackedAmong({ env }: Machine, root: string, names: readonly string[]): string[] {
  // A repository's config can name a program for fsmonitor, and Windows would prefer a git.exe in the working folder.
  const args = ['-C', root, '-c', 'core.fsmonitor=false', '--literal-pathspecs', 'ls-files', '-z', '--', ...names];
  const ran = spawnSync('git', args, { cwd: dirname(process.execPath), env, encoding: 'utf8', windowsHide: true });
  if (ran.status === 0) return ran.stdout.split('\0');
  throw new ConfigError(root, 1, `Git could not say which files it tracks: ${ran.error?.message ?? ran.stderr.trim()}`);
}

/** Our lines go first in `info/exclude`, so that a last line with no line end stays as it is. */
export function setExcluded(draft: Draft, gitFolder: string, name: string, isExcluded: boolean): void {
  const file = join(gitFolder, 'info', 'exclude');
  const { configs } = draft.manifest;
  if (!isExcluded && !draft.disk.mentions(file, OWNER_MARK)) return;

  const text = draft.bytes(file);
  const pattern = Buffer.from(`/${name.replace(/[\\*?[ ]/g, '\\$&')}`).toString('latin1');
  const lines = `# ${OWNER_MARK}\n${pattern}\n`;
  const found = [lines, lines.replaceAll('\n', '\r\n')].find((each) => text?.includes(each));
  if (isExcluded && !found) {
    if (text === undefined) configs[file] = emptyRecord(true);
    draft.writeBytes(
      file,
      (text ?? '').replace(/^(?:\xef\xbb\xbf)?/, (bom) => bom + lines),
    );
  } else if (!isExcluded && found) {
    const rest = text?.replace(found, '');
    draft.writeBytes(file, rest === '' && configs[file] ? undefined : rest);
    if (!rest?.includes(OWNER_MARK)) delete configs[file];
  }
}
